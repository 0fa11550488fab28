/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The difference of two graphs is a graph too, so that the same code can draw it.
 * Its calls are those of the second, its flow is the size of the change, and what
 * changed is what is selected. It has no arcs.
 */
#ifndef KMAG_GRAPH_DIFF_H
#define KMAG_GRAPH_DIFF_H

#include "report/groupings.h"

u64 scaled_count(u64 calls, double scale);
void graph_diff(struct graph *diff, const struct graph *before, const struct graph *after,
		bool normalize);

/* Ends with one without a name. */
extern const struct grouping diff_groupings[];

#endif
