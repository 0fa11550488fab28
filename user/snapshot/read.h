/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a snapshot, in the format of docs/snapshot-format.md. */
#ifndef KMAG_SNAPSHOT_READ_H
#define KMAG_SNAPSHOT_READ_H

#include "input/lines.h"
#include "model/profile.h"

/*
 * These fill a zeroed profile, which the caller frees, even after a failure.
 * read_without_intervals() verifies the intervals but does not keep them. read_totals() skips
 * them, and does not compare the other rows with the edges.
 */
int read_snapshot(struct lines *lines, struct profile *profile);
int read_without_intervals(struct lines *lines, struct profile *profile);
int read_totals(struct lines *lines, struct profile *profile);

#endif
