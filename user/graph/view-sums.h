/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up what a view selects by the rule of its metric, so that no group exceeds the total. */
#ifndef KMAG_GRAPH_VIEW_SUMS_H
#define KMAG_GRAPH_VIEW_SUMS_H

#include "graph/view.h"

/* Some calls or samples, and where they ran. */
struct place_count {
	u32 cpu;
	enum kmag_context context;
	u64 calls;
};

typedef VEC(struct place_count) place_count_list;

u64 *graph_view_sum_groups(const struct graph_view *view, const u32 *group_of, u32 nr_groups);
place_count_list graph_view_count_places(const struct graph_view *view);

#endif
