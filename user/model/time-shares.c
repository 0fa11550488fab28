// SPDX-License-Identifier: GPL-2.0-only
/*
 * A chain has one time for all CPUs. A trace's calls say how it divides: the time that a call
 * spent outside its traced callees belongs to the CPU on which the call began.
 */
#include "model/profile.h"
#include "model/time-shares.h"
#include "model/trace-chains.h"

/* Return the share of each traced call. The caller frees them. */
static struct chain_value *shares_of_calls(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	struct chain_value *own = xcalloc(trace->calls.nr, sizeof(*own));
	__autofree u32 *chains = chains_of_calls(profile);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 outer = call->parent == NONE ? NONE : own[call->parent].chain;
		u32 chain = chains[i];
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
