// SPDX-License-Identifier: GPL-2.0-only
#include "model/tasks.h"
#include "model/trace-chains.h"

static u32 find_chain(const struct profile *profile, const struct traced_call *call, u32 origin,
		      u32 callee, u32 parent)
{
	const struct trace *trace = &profile->trace;
	struct chain chain = { parent, trace->origins.at[origin].site, callee, call->context,
			       .task = profile->names_tasks ? call_task_name(trace, call) : NULL };

	return profile_find_chain(profile, chain);
}

/* @outer is the chain of the enclosing call. */
static u32 chain_of_call(const struct profile *profile, const struct traced_call *call, u32 outer)
{
	u32 callee = call_point(&profile->trace, call)->function;
	u32 chain = find_chain(profile, call, call->origin, callee, outer);

	/* A tail call replaces its caller in the chain, and an interrupt starts a new one. */
	if (chain == NONE && outer != NONE)
		chain = find_chain(profile, call, call->origin, callee,
				   profile->chains.at[outer].parent);
	return chain == NONE ? find_chain(profile, call, call->origin, callee, NONE) : chain;
}

/* A hit has the chain of its backtrace. */
static u32 chain_of_hit(const struct profile *profile, const struct traced_call *hit)
{
	const struct trace *trace = &profile->trace;
	u32 chain = NONE, callee = call_point(trace, hit)->function;
	__autofree index_list origins = {};
	__autofree index_list callees = {};

	for (u32 id = hit->origin; id != NONE; id = trace->origins.at[id].outer) {
		vec_push(&origins, id);
		vec_push(&callees, callee);
		callee = profile->sites.at[trace->origins.at[id].site].function;
	}
	for (u32 i = origins.nr; i--;) {
		chain = find_chain(profile, hit, origins.at[i], callees.at[i], chain);
		if (chain == NONE)
			break;
	}
	return chain;
}

/* Return the chain of each call, or NONE if it has none. The caller frees the array. */
u32 *chains_of_calls(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	u32 *chains = xcalloc(trace->calls.nr, sizeof(*chains));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];

		if (call->origin != NONE && trace_has_only_hits(trace))
			chains[i] = chain_of_hit(profile, call);
		else if (call->origin == NONE || call_is_hit(trace, call))
			chains[i] = NONE;
		else
			chains[i] = chain_of_call(
				profile, call, call->parent == NONE ? NONE : chains[call->parent]);
	}
	return chains;
}

struct chain_splitter {
	const struct profile *profile;
	struct profile split;
	struct keymap ids; /* of an old chain and a task */
	index_list copies;
};

static u32 copy_for_task(struct chain_splitter *s, u32 id, const char *task)
{
	u32 known = keymap_find(&s->ids, KEY(id, KEY_PTR(task)));
	struct chain chain = s->profile->chains.at[id];

	if (known < s->copies.nr)
		return s->copies.at[known];
	if (chain.parent != NONE)
		chain.parent = copy_for_task(s, chain.parent, task);
	chain.task = task;
	chain.ns = 0;
	keymap_add(&s->ids, KEY(id, KEY_PTR(task)));
	vec_push(&s->copies, profile_add_chain(&s->split, chain));
	return s->copies.at[s->copies.nr - 1];
}

static bool calls_make_up_chains(const struct profile *profile, const u32 *chains)
{
	for (u32 i = 0; i < profile->trace.calls.nr; i++)
		if (chains[i] == NONE)
			return false;
	return profile->trace.calls.nr == profile->chained && !profile->handoffs.nr &&
	       !profile->times.taken;
}

/* In a trace that kmag 1.0 has saved, only the calls name their tasks. Count them again, by task. */
void split_chains_by_task(struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	__autofree u32 *chains = profile->names_tasks ? NULL : chains_of_calls(profile);
	struct chain_splitter s = { profile };

	if (!chains || !trace->calls.nr || !calls_make_up_chains(profile, chains))
		return;
	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 copy = copy_for_task(&s, chains[i], call_task_name(trace, call));

		profile_count_chain(&s.split, (struct chain_count){ copy, call->cpu, 1 });
		if (call->took_ns != NOT_RETURNED)
			s.split.chains.at[copy].ns += call->took_ns;
	}
	profile_replace_chains(profile, &s.split);
	keymap_free(&s.ids);
	vec_free(&s.copies);
}
