// SPDX-License-Identifier: GPL-2.0-only
/*
 * A chain has one time for all CPUs. A trace's calls say how it divides: the time that a call
 * spent outside its traced callees belongs to the CPU on which the call began.
 */
#include "model/profile.h"
#include "model/time-shares.h"

static u32 find_chain(const struct profile *profile, const struct traced_call *call, u32 parent)
{
	const struct trace *trace = &profile->trace;

	return keymap_find(&profile->chain_ids, KEY(KEY_PAIR(trace->origins.at[call->origin].site,
							     call_point(trace, call)->function),
						    parent, call->context));
}

/* @outer is the chain of the enclosing call. Returns NONE if the call has no chain. */
static u32 chain_of_call(const struct profile *profile, const struct traced_call *call, u32 outer)
{
	u32 chain;

	if (call->origin == NONE)
		return NONE;
	chain = find_chain(profile, call, outer);
	/* A tail call replaces its caller in the chain, and an interrupt starts a new one. */
	if (chain == NONE && outer != NONE)
		chain = find_chain(profile, call, profile->chains.at[outer].parent);
	return chain == NONE ? find_chain(profile, call, NONE) : chain;
}

/* Return the share of each traced call. The caller frees them. */
static struct chain_value *shares_of_calls(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	struct chain_value *own = xcalloc(trace->calls.nr, sizeof(*own));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 outer = call->parent == NONE ? NONE : own[call->parent].chain;
		u32 chain = chain_of_call(profile, call, outer);
		u64 ns = call->took_ns == NOT_RETURNED ? 0 : call->took_ns;

		if (outer != NONE && chain != NONE && profile->chains.at[chain].parent != NONE)
			own[call->parent].value -= MIN(own[call->parent].value, ns);
		own[i] = (struct chain_value){ chain, call->cpu, ns };
	}
	return own;
}

/* A chain that gets no share from calls has its time on the CPU of its counts, if that is just one. */
void for_each_time_share(const struct profile *profile, chain_value_fn *take, void *context)
{
	__autofree struct chain_value *shares = shares_of_calls(profile);
	__autofree bool *is_shared = xcalloc(profile->chains.nr, sizeof(*is_shared));

	for (u32 i = 0; i < profile->trace.calls.nr; i++) {
		if (shares[i].chain == NONE || !shares[i].value)
			continue;
		is_shared[shares[i].chain] = true;
		take(shares[i], context);
	}
	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct cpu_map *calls = &profile->chain_calls.at[i];

		if (!is_shared[i] && calls->nr)
			take((struct chain_value){ i,
						   calls->nr == 1 ? cpu_map_cpu(calls, 0) :
								    UNKNOWN_CPU,
						   calls->nr },
			     context);
	}
}
