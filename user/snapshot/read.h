/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a snapshot, in the format of docs/snapshot-format.md. */
#ifndef KMAG_SNAPSHOT_READ_H
#define KMAG_SNAPSHOT_READ_H

#include "input/lines.h"
#include "model/profile.h"

/* What a reader keeps of the intervals. It verifies them either way. A zeroed struct keeps all. */
struct interval_use {
	bool only_sums; /* keep no interval, so that memory does not grow with time */
	struct time_range window; /* with @only_sums: the range of profile->window, or zeros */
};

/*
 * These fill a zeroed profile, which the caller frees, even after a failure. read_totals() skips
 * the intervals, and does not compare the other rows with the edges.
 */
int read_snapshot(struct lines *lines, struct profile *profile);
int read_snapshot_for(struct lines *lines, struct profile *profile, struct interval_use use);
int read_totals(struct lines *lines, struct profile *profile);

#endif
