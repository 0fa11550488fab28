/* SPDX-License-Identifier: GPL-2.0-only */
/* The sums that a snapshot's last line states after those of the edges, so that an edit shows. */
#ifndef KMAG_SNAPSHOT_TOTALS_H
#define KMAG_SNAPSHOT_TOTALS_H

#include "model/profile.h"

enum total {
	TOTAL_CHAINED,
	TOTAL_HANDOFFS,
	TOTAL_CHAIN_NS,
	TOTAL_PERIODS,
	TOTAL_CHANGES,
	NR_TOTALS
};

/* As in a snapshot. */
extern const char *const total_names[NR_TOTALS];

void profile_add_totals(const struct profile *profile, u64 totals[NR_TOTALS]);

#endif
