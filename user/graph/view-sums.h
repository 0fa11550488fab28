/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up what a view selects by the rule of its metric, so that no group exceeds the total. */
#ifndef KMAG_GRAPH_VIEW_SUMS_H
#define KMAG_GRAPH_VIEW_SUMS_H

#include "graph/view.h"

/* Some calls or samples, and where they ran. */
struct cpu_context_count {
	u32 cpu;
	enum kmag_context context;
	u64 calls;
};

typedef VEC(struct cpu_context_count) cpu_context_counts;

u64 *graph_view_sum_groups(const struct graph_view *view, const u32 *group_of, u32 nr_groups);
cpu_context_counts graph_view_count_cpu_contexts(const struct graph_view *view);

#endif
