// SPDX-License-Identifier: GPL-2.0-only
#include "model/loss.h"
#include "model/merge.h"
#include "model/metric.h"
#include "model/tasks.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define MAX_REMARKS 16

static bool may_be_same_build(const struct object *a, const struct object *b)
{
	return a->name == b->name && a->release == b->release && a->version == b->version &&
	       a->anchor == b->anchor &&
	       (!a->build_id || !b->build_id || a->build_id == b->build_id);
}

static u32 count_builds(const struct profile *profile, const char *name)
{
	u32 nr = 0;

	vec_for_each(object, &profile->objects)
		nr += object->name == name;
	return nr;
}

/* Were @a and @b both recorded on one and the same build of the kernel? */
bool same_kernel(const struct profile *a, const struct profile *b)
{
	const struct object *kernel = profile_kernel(a);

	return may_be_same_build(kernel, profile_kernel(b)) && count_builds(a, kernel->name) <= 1 &&
	       count_builds(b, kernel->name) <= 1;
}

/*
 * An offset means something only within one build, so each other build gets an object of its
 * own.
 */
static u32 merge_object(struct profile *sum, const struct object *object, bool one_kernel)
{
	u32 generation = 1, id;

	vec_for_each(old, &sum->objects) {
		bool proven = object->build_id && object->build_id == old->build_id;

		if (old->name != object->name)
			continue;
		if (may_be_same_build(old, object) &&
		    (proven || object_is_vmlinux(object) ||
		     (one_kernel && old->generation == object->generation))) {
			old->build_id = old->build_id ?: object->build_id;
			return old - sum->objects.at;
		}
		generation = MAX(generation, old->generation + 1);
	}
	if (one_kernel)
		generation = MAX(generation, object->generation);
	id = profile_object(sum, object->name, generation);
	sum->objects.at[id] = *object;
	sum->objects.at[id].generation = generation;
	return id;
}

static u32 *merge_functions(struct profile *sum, const struct profile *part)
{
	u32 *objects = xcalloc(part->objects.nr, sizeof(*objects));
	u32 *ids = xcalloc(part->functions.nr, sizeof(*ids));
	bool same = !sum->objects.nr || same_kernel(sum, part);

	for (u32 i = 0; i < part->objects.nr; i++)
		objects[i] = merge_object(sum, &part->objects.at[i], same);
	for (u32 i = 0; i < part->functions.nr; i++) {
		struct function function = part->functions.at[i];

		if (function.entry.object != NONE)
			function.entry.object = objects[function.entry.object];
		ids[i] = profile_function(sum, function.name, function.entry);
		if (function.traits & FUNCTION_RESOLVED)
			sum->functions.at[ids[i]] = function;
		else
			sum->functions.at[ids[i]].traits |= function.traits;
	}
	free(objects);
	return ids;
}

static u32 merge_site(struct profile *sum, const struct profile *part, const struct site *site,
		      const u32 *functions)
{
	u32 id = profile_site(sum, functions[site->function], site->offset);
	struct site *merged = &sum->sites.at[id];

	if (!merged->kind && site->kind) {
		merged->kind = site->kind;
		merged->is_jump = site->is_jump;
		merged->target = site->target == NONE ? NONE : functions[site->target];
	}
	if (!merged->nr_frames) {
		merged->first_frame = sum->frames.nr;
		merged->nr_frames = site->nr_frames;
		for (u32 i = 0; i < site->nr_frames; i++)
			vec_push(&sum->frames, part->frames.at[site->first_frame + i]);
	}
	return id;
}

static u32 merged_id(const u32 *ids, u32 id)
{
	return id == NONE ? NONE : ids[id];
}

static void merge_times(struct times *sum, const struct times *part, const u32 *chains)
{
	sum->taken |= part->taken;
	for (int owner = 0; owner < KMAG_NR_ACCOUNTS; owner++)
		for (int i = 0; i < KMAG_NR_TIME_PARTS; i++)
			estimate_add(&sum->accounts[owner].parts[i],
				     part->accounts[owner].parts[i]);
	vec_for_each(cpu_time, &part->cpu)
		vec_push(&sum->cpu,
			 { merged_id(chains, cpu_time->chain), cpu_time->cpu, cpu_time->time });
	vec_for_each(original, &part->waits) {
		struct wait wait = *original;

		wait.chain = merged_id(chains, wait.chain);
		wait.waker = merged_id(chains, wait.waker);
		vec_push(&sum->waits, wait);
	}
}

/* Keep times only if all parts have them: the times of some of the calls would pass for all. */
static bool keeps_times(struct profile *sum, const struct profile *part)
{
	bool sum_lacks = sum->calls && !sum->times.taken,
	     part_lacks = part->calls && !part->times.taken;

	if ((sum_lacks && part->times.taken) || (part_lacks && sum->times.taken)) {
		note("the sum has no CPU time and no waits, because some of the recordings have none");
		times_free(&sum->times);
	}
	return !sum_lacks && !part_lacks;
}

static void merge_chains(struct profile *sum, const struct profile *part, const u32 *functions,
			 const u32 *sites, bool with_times)
{
	u32 *ids = xcalloc(part->chains.nr, sizeof(*ids));

	for (u32 i = 0; i < part->chains.nr; i++) {
		struct chain chain = part->chains.at[i];

		chain.parent = merged_id(ids, chain.parent);
		chain.site = sites[chain.site];
		chain.callee = functions[chain.callee];
		ids[i] = profile_add_chain(sum, chain);
	}
	for_each_chain_count(count, part)
		profile_count_chain(sum, (struct chain_count){ ids[count->chain], count->cpu,
							       count->calls, count->period });
	vec_for_each(original, &part->handoffs) {
		struct handoff handoff = *original;

		handoff.chain = merged_id(ids, handoff.chain);
		handoff.sleeper = merged_id(ids, handoff.sleeper);
		handoff.site = sites[handoff.site];
		handoff.target = functions[handoff.target];
		vec_push(&sum->handoffs, handoff);
	}
	for (int why = 0; why < KMAG_NR_UNCHAINED; why++)
		sum->unchained[why] = MIN(sum->unchained[why] + part->unchained[why], MAX_CALLS);
	if (with_times)
		merge_times(&sum->times, &part->times, ids);
	sum->roots_are_tasks |= part->roots_are_tasks;
	sum->unchained_by |= who_unchained(part);
	sum->chain_entries = MAX(sum->chain_entries, part->chain_entries);
	free(ids);
}

/* Keep chains only if all parts have them: chains of some of the calls would pass for exact. */
static bool keeps_chains(struct profile *sum, const struct profile *part)
{
	bool sum_lacks = sum->calls && !sum->chains.nr,
	     part_lacks = part->calls && !part->chains.nr;

	if ((sum_lacks && part->chains.nr) || (part_lacks && sum->chains.nr)) {
		note("the sum has no chains, because some of the recordings have none");
		profile_free_chains(sum);
	}
	return !sum_lacks && !part_lacks;
}

/* Every output shows the remarks, so past MAX_REMARKS the text @more stands for the rest. */
static void merge_remarks(string_list *sum, const string_list *part, const char *more)
{
	vec_for_each(remark, part) {
		add_once(sum, *remark);
		if (sum->nr > MAX_REMARKS) {
			sum->nr = MAX_REMARKS;
			vec_push(sum, intern(more));
		}
	}
}

static bool has_durations(const struct profile *profile)
{
	return !profile->times.taken && profile_has_metric(profile, &metric_time);
}

/* If one of the two has counts for tasks, the other's chains are turned into such counts too. */
static void merge_edges(struct profile *sum, const struct profile *part, const u32 *functions,
			const u32 *sites)
{
	__autofree u32 *ids = xcalloc(part->edges.nr, sizeof(*ids));
	__autofree task_count_list counts = {};

	for (u32 i = 0; i < part->edges.nr; i++) {
		struct edge edge = profile_edge(part, i);

		edge.site = sites[edge.site];
		edge.callee = functions[edge.callee];
		ids[i] = profile_add_edge(sum, edge);
	}
	if (sum->task_counts.nr || part->task_counts.nr)
		counts = profile_task_counts(part);
	vec_for_each(count, &counts)
		if (count->task)
			profile_count_task(sum, (struct task_count){ ids[count->edge], count->task,
								     count->calls });
}

static void count_tasks_of_chains(struct profile *sum)
{
	__autofree task_count_list counts = profile_task_counts(sum);

	vec_for_each(count, &counts)
		if (count->task)
			profile_count_task(sum, *count);
}

int profile_merge(struct profile *sum, const struct profile *part)
{
	u32 *functions, *sites;
	bool with_times;

	if (sum->functions.nr && sum->event != part->event)
		return fail("%s and %s cannot be added up; merge recordings of one kind",
			    profile_counts_text(sum), profile_counts_text(part));
	sum->event = part->event;
	if (part->calls > MAX_CALLS - sum->calls || part->chained > MAX_CALLS - sum->chained ||
	    part->dropped > MAX_CALLS - sum->dropped ||
	    times_checksum(&part->times) > INT64_MAX - times_checksum(&sum->times) ||
	    part->duration_ns > INT64_MAX - sum->duration_ns)
		return fail("the sum would be more than a recording can hold");

	with_times = keeps_times(sum, part);
	if (part->task_counts.nr && !sum->task_counts.nr)
		count_tasks_of_chains(sum);
	if (sum->chained && part->chained && has_durations(sum) != has_durations(part))
		add_once(
			&sum->warnings,
			intern("the times are those of some calls only, because some of the merged recordings have none"));
	functions = merge_functions(sum, part);
	sites = xcalloc(part->sites.nr, sizeof(*sites));
	for (u32 i = 0; i < part->sites.nr; i++)
		sites[i] = merge_site(sum, part, &part->sites.at[i], functions);
	if (keeps_chains(sum, part))
		merge_chains(sum, part, functions, sites, with_times);
	merge_edges(sum, part, functions, sites);
	free(sites);
	free(functions);

	vec_for_each(drop, &part->drops)
		profile_add_drop(sum, *drop);
	sum->dropped_by |= who_dropped(part);
	cpu_set_add_all(&sum->cpus, &part->cpus);
	sum->duration_ns += part->duration_ns;
	sum->tracer = sum->tracer ?: part->tracer;
	if (sum->tracer)
		profile_edge_cpus(sum, &sum->cpus);
	sum->engines |= part->engines;
	sum->entries = MAX(sum->entries, part->entries);
	merge_remarks(&sum->hooked, &part->hooked, "more, as the merged recordings say");
	merge_remarks(&sum->warnings, &part->warnings,
		      "the merged recordings have more warnings; read each for its own");
	return 0;
}
