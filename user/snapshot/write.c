// SPDX-License-Identifier: GPL-2.0-only
/* Writes all of a snapshot's rows but those of a trace, of rings and of times, which have their own files. */
#include "model/loss.h"
#include "snapshot/totals.h"
#include "snapshot/write-fields.h"
#include "snapshot/write-flight.h"
#include "snapshot/write-times.h"
#include "snapshot/write-trace.h"
#include "snapshot/write.h"

#define COUNTS_PER_LINE 1000

static void put_builds(FILE *out, const struct profile *profile)
{
	vec_for_each(object, &profile->objects) {
		if (object->release) {
			fputs("# kernel ", out);
			put_name(out, object->release);
			fputc(' ', out);
			put_name(out, object->machine);
			fprintf(out, " %s\n", object->version);
		}
		if (object->anchor) {
			fputs("# anchor ", out);
			put_name(out, object->anchor);
			fputc('\n', out);
		}
	}
	vec_for_each(object, &profile->objects) {
		if (!object->build_id)
			continue;
		fputs("# build-id ", out);
		put_object(out, object);
		fprintf(out, " %s\n", object->build_id);
	}
}

static void put_recorders(FILE *out, const char *key, u32 recorders)
{
	if (!recorders)
		return;
	fprintf(out, "# %s", key);
	for (int i = 0; i < NR_RECORDERS; i++)
		if (recorders & BIT(i))
			fprintf(out, " %s", recorder_names[i]);
	fputc('\n', out);
}

static void put_engines(FILE *out, u32 engines)
{
	if (!engines)
		return;
	fputs("# engine", out);
	for (int engine = 0; engine < KMAG_NR_ENGINES; engine++)
		if (engines & BIT(engine))
			fprintf(out, " %s", kmag_engine_name(engine));
	fputc('\n', out);
}

static void put_header(FILE *out, const struct profile *profile)
{
	fprintf(out, KMAG_FORMAT_MAGIC " %d\n", KMAG_FORMAT_VERSION);
	put_builds(out, profile);
	fprintf(out, "# unit %s%s\n", profile->event ? "samples " : "calls", profile->event ?: "");
	if (profile->tracer)
		fprintf(out, "# tracer %s\n", profile->tracer);
	fprintf(out, "# duration-ns %" PRIu64 "\n", profile->duration_ns);
	if (!cpu_set_is_empty(&profile->cpus))
		fprintf(out, "# cpus %s\n", cpu_set_text(&profile->cpus));
	put_engines(out, profile->engines);
	if (profile->entries)
		fprintf(out, "# entries %u\n", profile->entries);
	if (profile->chain_entries)
		fprintf(out, "# chain-entries %u\n", profile->chain_entries);
	if (profile->flight.entries)
		fprintf(out, "# last %u%s\n", profile->flight.entries,
			profile->flight.is_all ? " only" : "");
	if (profile->roots_are_tasks)
		fputs("# roots tasks\n", out);
	if (profile->interval_ns)
		fprintf(out, "# interval-ns %" PRIu64 "\n", profile->interval_ns);
	if (profile->scope)
		fprintf(out, "# scope %s\n", profile->scope);
	if (profile->stop_reason)
		fprintf(out, "# stop-reason %s\n", profile->stop_reason);
	put_recorders(out, "dropped-by", profile->dropped_by);
	put_recorders(out, "unchained-by", profile->unchained_by);
	vec_for_each(limit, &profile->hooked)
		fprintf(out, "# hooked %s\n", *limit);
	vec_for_each(warning, &profile->warnings)
		fprintf(out, "# warning %s\n", *warning);
	fputs("# calls\tcpu\tcontext\tcaller\tcallee\tsite\tentry\n", out);
}

/* Writes CONTEXT CALLER CALLEE SITE ENTRY, and the newline. */
static void put_pair(FILE *out, const struct profile *profile, struct edge edge)
{
	const struct site *site = &profile->sites.at[edge.site];

	fprintf(out, "\t%s", kmag_context_name(edge.context));
	put_caller(out, profile, site);
	put_field(out, profile->functions.at[edge.callee].name);
	put_location(out, profile, site->function, site->offset);
	put_location(out, profile, edge.callee, 0);
	fputc('\n', out);
}

/* Returns the number of rows written. */
static u32 put_edges(FILE *out, const struct profile *profile)
{
	u32 nr = 0;

	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);

		if (!edge.calls)
			continue;
		fprintf(out, "%" PRIu64 "\t%u", edge.calls, cpu_field(profile, edge.cpu));
		put_pair(out, profile, edge);
		nr++;
	}
	return nr;
}

/* Returns the number of @pair, after writing its "pair" row if it is new. */
static u32 pair_id(FILE *out, const struct profile *profile, struct keymap *ids, struct edge pair)
{
	u32 nr = ids->keys.nr, id = keymap_add(ids, KEY(pair.site, pair.callee, pair.context));

	if (id == nr) {
		fprintf(out, "pair\t%u", id + 1);
		put_pair(out, profile, pair);
	}
	return id + 1;
}

static void put_chain_count(FILE *out, const struct profile *profile,
			    const struct chain_count *count)
{
	fprintf(out, "\t%u:%" PRIu64, cpu_field(profile, count->cpu), count->calls);
	if (count->period)
		fprintf(out, ":%" PRIu64, count->period);
}

/* Chains are written as their index plus 1, so NONE becomes 0. */
static void put_chains(FILE *out, const struct profile *profile, struct keymap *pairs)
{
	struct chain_count count = {};

	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct chain *chain = &profile->chains.at[i];
		u32 pair = pair_id(out, profile, pairs,
				   (struct edge){ chain->site, chain->callee, 0, chain->context });

		if (chain->task && chain->parent == NONE) {
			fprintf(out, "comm\t%u", i + 1);
			put_field(out, chain->task);
			fputc('\n', out);
		}
		fprintf(out, "chain\t%u\t%u\t%u\t%u\t%u\t%" PRIu64, i + 1, chain->parent + 1, pair,
			chain->stack, chain->gap, chain->ns);
		for (; next_chain_count(profile, &count) && count.chain == i; count.index++)
			put_chain_count(out, profile, &count);
		fputc('\n', out);
	}
}

static void put_task_counts(FILE *out, const struct profile *profile)
{
	vec_for_each(count, &profile->task_counts) {
		struct edge edge = profile_edge(profile, count->edge);

		if (!count->task || !count->calls)
			continue;
		fputs("task-calls", out);
		put_field(out, count->task);
		fprintf(out, "\t%" PRIu64 "\t%u", count->calls, cpu_field(profile, edge.cpu));
		put_pair(out, profile, edge);
	}
}

static void put_tree(FILE *out, const struct profile *profile)
{
	__cleanup(keymap_free) struct keymap pairs = {};

	put_chains(out, profile, &pairs);
	vec_for_each(handoff, &profile->handoffs) {
		u32 pair = pair_id(out, profile, &pairs,
				   (struct edge){ handoff->site, handoff->target, 0,
						  handoff->context });

		fprintf(out, "handoff\t%s\t%u\t%u\t%u\t%u:%" PRIu64 "\n",
			kmag_handoff_name(handoff->kind), handoff->chain + 1, pair,
			handoff->sleeper + 1, handoff->cpu, handoff->count);
	}
	for (int why = 0; why < KMAG_NR_UNCHAINED; why++)
		if (profile->unchained[why])
			fprintf(out, "unchained\t%s\t%" PRIu64 "\n", kmag_unchained_name(why),
				profile->unchained[why]);
}

static void put_aliases(FILE *out, const struct profile *profile, u32 id)
{
	fputs("aliases", out);
	put_field(out, profile->functions.at[id].name);
	put_location(out, profile, id, 0);
	put_field(out, profile->functions.at[id].aliases);
	fputc('\n', out);
}

static void put_source(FILE *out, const struct profile *profile)
{
	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (!function->traits)
			continue;
		fputs("function", out);
		put_field(out, function->name);
		put_location(out, profile, i, 0);
		put_position(out, function->defined);
		fprintf(out, "%s%s%s%s\n", function->traits & FUNCTION_HOOKABLE ? "\thookable" : "",
			(function->traits & (FUNCTION_RESOLVED | FUNCTION_RETURNS)) ==
					FUNCTION_RESOLVED ?
				"\tno-return" :
				"",
			function->traits & FUNCTION_FROM_CODE ? "\tfrom-code" : "",
			function->traits & FUNCTION_RESOLVED ? "" : "\tidle");
		if (function->aliases)
			put_aliases(out, profile, i);
	}
	vec_for_each(site, &profile->sites) {
		if (!site->nr_frames && !site->kind)
			continue;
		fputs("site", out);
		put_caller(out, profile, site);
		put_location(out, profile, site->function, site->offset);
		put_field(out, site_kind_names[site->kind][site->is_jump]);
		if (site->target == NONE) {
			fputs("\t-\t-", out);
		} else {
			put_field(out, profile->functions.at[site->target].name);
			put_location(out, profile, site->target, 0);
		}
		for (u32 i = 0; i < site->nr_frames; i++) {
			const struct frame *frame = &profile->frames.at[site->first_frame + i];

			put_field(out, frame->name);
			put_position(out, frame->defined);
			put_position(out, frame->at);
		}
		fputc('\n', out);
	}
}

/* Splits a busy interval into several rows, to stay within the reader's MAX_LINE. */
static void put_interval(FILE *out, const struct profile *profile, const struct interval *interval)
{
	const struct interval_count *interval_counts =
		&profile->interval_counts.at[interval->first_count];

	for (u32 from = 0; from < interval->nr_counts; from += COUNTS_PER_LINE) {
		fprintf(out, "interval\t%" PRIu64 "\t%" PRIu64, interval->from_ns, interval->to_ns);
		for (u32 i = from; i < MIN(from + COUNTS_PER_LINE, interval->nr_counts); i++)
			fprintf(out, "\t%u:%" PRIu64, interval_counts[i].edge + 1,
				interval_counts[i].calls);
		fputc('\n', out);
	}
}

static void put_intervals(FILE *out, const struct profile *profile)
{
	for (u32 i = 0; profile->intervals.nr && i < profile->edges.nr; i++) {
		fprintf(out, "series\t%u\t%u", i + 1, profile->edges.at[i].cpu);
		put_pair(out, profile, profile_edge(profile, i));
	}
	vec_for_each(interval, &profile->intervals)
		put_interval(out, profile, interval);
}

static void copy_intervals(FILE *out, FILE *rows)
{
	__autofree char *line = NULL;
	size_t room;

	rewind(rows);
	while (getline(&line, &room, rows) > 0)
		if (skip_prefix(line, "series\t") || skip_prefix(line, "interval\t"))
			fputs(line, out);
}

static void put_end(FILE *out, const struct profile *profile, u32 nr_edges)
{
	u64 totals[NR_TOTALS] = {};

	fprintf(out, "# end edges %u calls %" PRIu64 " dropped %" PRIu64, nr_edges, profile->calls,
		profile->dropped);
	profile_add_totals(profile, totals);
	for (int i = 0; i < NR_TOTALS; i++)
		if (totals[i])
			fprintf(out, " %s %" PRIu64, total_names[i], totals[i]);
	fputc('\n', out);
}

/*
 * A recording's intervals can be larger than memory, so they are copied from the "series" and
 * "interval" rows of the file @intervals. If that is NULL, those of @profile are written.
 */
void write_snapshot(FILE *out, const struct profile *profile, FILE *intervals)
{
	u32 nr_edges;

	put_header(out, profile);
	nr_edges = put_edges(out, profile);
	put_task_counts(out, profile);
	put_source(out, profile);
	put_tree(out, profile);
	put_times(out, &profile->times);
	put_flight(out, &profile->flight);
	put_trace(out, profile);
	if (intervals)
		copy_intervals(out, intervals);
	else
		put_intervals(out, profile);

	vec_for_each(drop, &profile->drops)
		fprintf(out, "dropped\t%u\t%" PRIu64 "\n", drop->cpu, drop->calls);
	if (larger_tables(profile))
		fprintf(out, "# advice the tables were full; use %s\n", larger_tables(profile));
	put_end(out, profile, nr_edges);
}
