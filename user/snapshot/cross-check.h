/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Compares a snapshot's chains, intervals and traced calls with its edges, which count the same
 * calls.
 */
#ifndef KMAG_SNAPSHOT_CROSS_CHECK_H
#define KMAG_SNAPSHOT_CROSS_CHECK_H

#include "model/profile.h"

/*
 * Each of these adds a warning to @profile if the rows disagree. The file is not refused, since
 * its edges are still right and the recording may be impossible to repeat.
 */
void check_chain_rows(struct profile *profile, bool total_is_stated);
void check_interval_rows(struct profile *profile, const u64 *calls_by_edge, u32 nr_edges);
void check_call_rows(struct profile *profile);

#endif
