// SPDX-License-Identifier: GPL-2.0-only
#include "model/errno-results.h"
#include "model/object-lives.h"
#include "model/trace-prune.h"
#include "trace/assemble.h"
#include "trace/changes.h"
#include "util/intern.h"

static int entry_cmp(const void *left, const void *right)
{
	const struct entry_event *a = left, *b = right;

	return CMP(a->call.ns, b->call.ns) ?: CMP(a->id, b->id);
}

static void add_returns(struct event_reader *events, const struct keymap *ids, u64 start_ns)
{
	struct trace *trace = &events->profile->trace;

	vec_for_each(event, &events->returns) {
		u32 id = keymap_find(ids, KEY(event->id));
		struct traced_call *call;
		u32 index;

		if (id == NONE)
			continue;
		call = &trace->calls.at[id];
		index = call->first_value;
		/* The clock may go back a little when it is adjusted. */
		call->took_ns = MAX(event->ns, start_ns + call->ns) - start_ns - call->ns;
		for_each_variable(variable, trace, call_point(trace, call)) {
			if (is_result(variable))
				trace->values.at[index] = event->result;
			index++;
		}
	}
}

/* A tail-called function inherits its caller's return address, which is the return hook. */
static bool is_tail_called(const struct profile *profile, const struct traced_call *call)
{
	u32 site = profile->trace.origins.at[call->origin].site;

	return streq(profile->functions.at[profile->sites.at[site].function].name,
		     KMAG_NAME_RETURN_HOOK);
}

/*
 * Did call @inner run inside call @outer? The times decide, unless a return is missing or the
 * clock is too coarse; then the contexts and stack pointers do.
 */
static bool is_within(const struct event_reader *events, u32 inner, u32 outer, u64 outer_end_ns)
{
	const struct traced_call *calls = events->profile->trace.calls.at;
	u64 at = events->entries.at[inner].stack_pointer;
	u64 top = events->entries.at[outer].stack_pointer;

	if (calls[inner].ns > outer_end_ns)
		return false;
	if (calls[inner].ns < outer_end_ns && calls[outer].took_ns != NOT_RETURNED)
		return true;
	if (calls[inner].context != calls[outer].context)
		return calls[inner].context > calls[outer].context;
	return at < top || (at == top && is_tail_called(events->profile, &calls[inner]));
}

static void find_parents(struct event_reader *events)
{
	struct trace *trace = &events->profile->trace;
	__autofree u64 *end_ns = xcalloc(trace->calls.nr, sizeof(*end_ns));
	__autofree u32 *latest = xcalloc(trace->tasks.nr, sizeof(*latest));

	memset(latest, 0xff, trace->tasks.nr * sizeof(*latest));
	for (u32 i = 0; i < trace->calls.nr; i++) {
		struct traced_call *call = &trace->calls.at[i];
		u32 parent = latest[call->task];

		while (parent != NONE && !is_within(events, i, parent, end_ns[parent]))
			parent = trace->calls.at[parent].parent;
		call->parent = parent;
		if (call_is_hit(trace, call))
			continue;
		latest[call->task] = i;
		end_ns[i] = parent == NONE ? UINT64_MAX : end_ns[parent];
		if (call->took_ns != NOT_RETURNED)
			end_ns[i] = call->ns + call->took_ns;
		/*
		 * Give a tail call its caller's return address. The counting hook would have seen
		 * that, and tail-call repair expects it.
		 */
		if (parent != NONE && is_tail_called(events->profile, call))
			call->origin = trace->calls.at[parent].origin;
	}
}

/* Adds the calls to the profile's edges and chains, for the outputs that show counts. */
static void count_calls(struct event_reader *events)
{
	struct profile *profile = events->profile;
	const struct trace *trace = &profile->trace;
	__autofree u32 *chains = xcalloc(trace->calls.nr, sizeof(*chains));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		struct chain chain = { NONE, trace->origins.at[call->origin].site,
				       call_point(trace, call)->function, call->context,
				       .task = call_task_name(trace, call) };

		if (call_is_hit(trace, call))
			continue;
		if (call->parent != NONE && trace->calls.at[call->parent].context == call->context)
			chain.parent = chains[call->parent];
		/* In a chain, a tail-called function replaces its caller. */
		if (chain.parent != NONE && events->entries.at[i].stack_pointer ==
						    events->entries.at[call->parent].stack_pointer)
			chain.parent = profile->chains.at[chain.parent].parent;
		chain.ns = call->took_ns == NOT_RETURNED ? 0 : call->took_ns;
		chains[i] = profile_add_chain(profile, chain);
		profile_count_chain(profile, (struct chain_count){ chains[i], call->cpu, 1 });
		profile_add_edge(profile, (struct edge){ chain.site, chain.callee, call->cpu,
							 call->context, 1 });
	}
}

/* Counts the edges of a hit's stack. Returns the chain of @callee, called from @origin. */
static u32 count_frames(struct profile *profile, const struct traced_call *hit, u32 origin,
			u32 callee)
{
	struct origin from = profile->trace.origins.at[origin];
	struct chain chain = { NONE, from.site, callee, hit->context,
			       .task = call_task_name(&profile->trace, hit) };

	if (from.outer != NONE)
		chain.parent = count_frames(profile, hit, from.outer,
					    profile->sites.at[from.site].function);
	profile_add_edge(profile, (struct edge){ from.site, callee, hit->cpu, hit->context, 1 });
	return profile_add_chain(profile, chain);
}

/* Counts each hit of a source line like a profiler's sample: once for its whole stack. */
static void count_hits(struct event_reader *events)
{
	struct profile *profile = events->profile;
	const struct trace *trace = &profile->trace;

	profile->event = intern("hits");
	vec_for_each(hit, &trace->calls) {
		u32 chain =
			count_frames(profile, hit, hit->origin, call_point(trace, hit)->function);

		profile_count_chain(profile, (struct chain_count){ chain, hit->cpu, 1 });
	}
}

/* Makes the trace's calls from the sorted entries, and fills @ids. Returns the first call's time. */
static u64 make_calls(struct event_reader *events, struct keymap *ids)
{
	struct trace *trace = &events->profile->trace;
	u64 start_ns = events->entries.nr ? events->entries.at->call.ns : 0;

	trace->calls.nr = 0;
	keymap_free(ids);
	vec_for_each(entry, &events->entries) {
		if (entry->call.origin == NONE)
			entry->call.origin = addresses_origin(&events->addresses, 0, NONE, 0);
		vec_push(&trace->calls, entry->call);
		trace->calls.at[trace->calls.nr - 1].ns -= start_ns;
		keymap_add(ids, KEY(entry->id));
	}
	if (trace->calls.nr && !trace_has_only_hits(trace)) {
		add_returns(events, ids, start_ns);
		find_parents(events);
	}
	return start_ns;
}

/*
 * Leaves out the entries of the trees that the module has discarded, and the tasks that have no
 * others. @ids is as from make_calls().
 */
static void discard_trees(struct event_reader *events, const struct keymap *ids)
{
	struct trace *trace = &events->profile->trace;
	__autofree bool *discarded = xcalloc(trace->calls.nr, sizeof(*discarded));
	__cleanup(keymap_free) struct keymap task_ids = {};
	typeof(trace->tasks) tasks = {};

	vec_for_each(id, &events->discarded)
		if (keymap_find(ids, KEY(*id)) != NONE)
			discarded[keymap_find(ids, KEY(*id))] = true;
	events->entries.nr = 0;
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		struct entry_event entry = events->entries.at[i];
		u32 caller = call_caller(trace, call);

		discarded[i] |= caller != NONE && discarded[caller];
		if (discarded[i])
			continue;
		entry.call.task = keymap_add(&task_ids, KEY(call->task));
		if (entry.call.task == tasks.nr)
			vec_push(&tasks, trace->tasks.at[call->task]);
		events->entries.at[events->entries.nr++] = entry;
	}
	vec_free(&trace->tasks);
	trace->tasks = tasks;
}

static void add_repeats(struct event_reader *events, const struct keymap *ids)
{
	vec_for_each(event, &events->repeats) {
		u32 call = keymap_find(ids, KEY(event->id));

		if (call != NONE)
			vec_push(&events->profile->trace.repeats, { call, event->nr });
	}
}

static void end_objects(struct event_reader *events, u64 start_ns)
{
	__autofree numbered_address_list objects = addresses_list_objects(&events->addresses);
	__autofree slab_report_list reports = {};

	vec_for_each(event, &events->slab_events)
		for (u32 i = addresses_first_from(&objects, event->address);
		     event->ns >= start_ns && i < objects.nr &&
		     objects.at[i].address - event->address < event->size;
		     i++)
			vec_push(&reports,
				 { event->ns - start_ns, objects.at[i].number, event->is_reuse });
	trace_end_objects(&events->profile->trace, &reports);
}

/* Must be called while the recorder is still open, since the module names the addresses. */
void events_assemble(struct event_reader *events)
{
	struct trace *trace = &events->profile->trace;
	__cleanup(keymap_free) struct keymap ids = {};
	u64 start_ns;

	vec_sort(&events->entries, entry_cmp);
	start_ns = make_calls(events, &ids);
	if (events->discarded.nr) {
		discard_trees(events, &ids);
		start_ns = make_calls(events, &ids);
	}
	add_repeats(events, &ids);
	if (trace_has_only_hits(trace)) {
		count_hits(events);
	} else if (trace->calls.nr) {
		count_calls(events);
		find_changes(events, &ids, start_ns);
	}
	end_objects(events, start_ns);
	if (trace->is_whole)
		trace_prune_plan(trace);
	trace_classify_results(events->profile);
}
