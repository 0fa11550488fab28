/* SPDX-License-Identifier: GPL-2.0-only */
/* The optional sums on a snapshot's "# end" line, which reveal edited or missing rows. */
#ifndef KMAG_SNAPSHOT_TOTALS_H
#define KMAG_SNAPSHOT_TOTALS_H

#include "model/profile.h"

enum total {
	TOTAL_CHAINED,
	TOTAL_HANDOFFS,
	TOTAL_CHAIN_NS,
	TOTAL_PERIODS,
	TOTAL_CHANGES,
	TOTAL_TIME_NS,
	TOTAL_TASK_CALLS,
	TOTAL_STEPS,
	NR_TOTALS
};

/* The name of each total on that line. */
extern const char *const total_names[NR_TOTALS];

void profile_add_totals(const struct profile *profile, u64 totals[NR_TOTALS]);

#endif
