/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up a metric over a graph's path nodes, so that a unit counts once for a group of them. */
#ifndef KMAG_GRAPH_PATH_SUMS_H
#define KMAG_GRAPH_PATH_SUMS_H

#include "graph/graph.h"

/* What one path node adds to a metric, on one CPU and in one context. */
struct path_value {
	u32 path_node;
	u32 cpu;
	enum kmag_context context;
	u64 value;
	const char *task; /* or NULL */
};

typedef void path_value_fn(struct path_value item, void *context);

void for_each_path_value(const struct graph *graph, const struct selection *selection,
			 const struct metric *metric, path_value_fn *take, void *context);
void path_sums_init(struct path_sums *sums, const struct graph *graph,
		    const struct selection *selection, const struct metric *metric);

/* The caller frees the arrays that these return. */
u32 *path_walk_order(const struct graph *graph);
u32 *find_adders(const struct graph *graph);
bool *find_outermost_calls(const struct graph *graph);
u64 *sum_path_groups(const struct graph *graph, const u64 *inclusive, const u32 *group_of,
		     u32 nr_groups);
u64 *sum_paths_by_node(const struct graph *graph, const u64 *inclusive);
u64 *sum_paths_by_edge(const struct graph *graph, const u64 *inclusive);

#endif
