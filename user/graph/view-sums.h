/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up a view's weights by the rule of their metric, so that no group exceeds the total. */
#ifndef KMAG_GRAPH_VIEW_SUMS_H
#define KMAG_GRAPH_VIEW_SUMS_H

#include "graph/view.h"

/* Some weight, and where it ran. */
struct cpu_context_weight {
	u32 cpu;
	enum kmag_context context;
	u64 weight;
	const char *task; /* NULL if it is unknown, or was not asked for */
};

typedef VEC(struct cpu_context_weight) cpu_context_weights;

/*
 * @group_of has the group of each node, edge or site edge, or NONE to leave it out. Only a diff has
 * a SIDE_BEFORE. The caller frees the results.
 */
u64 *graph_view_sum_nodes(const struct graph_view *view, enum side side, const u32 *group_of,
			  u32 nr_groups);
u64 *graph_view_sum_edges(const struct graph_view *view, enum side side, const u32 *group_of,
			  u32 nr_groups);
u64 *graph_view_sum_site_edges(const struct graph_view *view, const u32 *group_of, u32 nr_groups);

cpu_context_weights graph_view_by_cpu_context(const struct graph_view *view, const bool *nodes,
					      bool by_task);
u64 scaled_weight(u64 weight, double scale);

#endif
