// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/totals.h"

const char *const total_names[NR_TOTALS] = { "chained", "handoffs", "chain-ns",	  "periods",
					     "changes", "time-ns",  "task-calls", "steps" };

/* Adds the sums of @profile to @totals. They serve as checksums, and may wrap around. */
void profile_add_totals(const struct profile *profile, u64 totals[NR_TOTALS])
{
	totals[TOTAL_CHAINED] += profile->chained;
	vec_for_each(handoff, &profile->handoffs)
		totals[TOTAL_HANDOFFS] += handoff->count;
	vec_for_each(chain, &profile->chains)
		totals[TOTAL_CHAIN_NS] += chain->ns;
	vec_for_each(periods, &profile->chain_periods)
		totals[TOTAL_PERIODS] += cpu_map_sum(periods);
	totals[TOTAL_STEPS] += profile->flight.steps.nr;
	totals[TOTAL_CHANGES] += profile->trace.changes.nr;
	totals[TOTAL_TIME_NS] += times_checksum(&profile->times);
	vec_for_each(count, &profile->task_counts)
		totals[TOTAL_TASK_CALLS] += count->task ? count->calls : 0;
}
