/* SPDX-License-Identifier: GPL-2.0-only */
/* A snapshot holds most counts twice. These compare its other rows with its edges. */
#ifndef KMAG_SNAPSHOT_VERIFY_H
#define KMAG_SNAPSHOT_VERIFY_H

#include "model/profile.h"

/*
 * Each adds a warning to @profile if the rows disagree. The edges are still right, and the
 * recording may not be there to take again, so the file is not refused.
 */
void check_chain_rows(struct profile *profile, bool total_is_stated);
void check_interval_rows(struct profile *profile, const u64 *calls_by_edge, u32 nr_edges);
void check_call_rows(struct profile *profile);

#endif
