/* SPDX-License-Identifier: GPL-2.0-only */
/* Passes over the steps of a graph: --under, --above, and the counts of whole paths. */
#ifndef KMAG_GRAPH_PATH_SELECT_H
#define KMAG_GRAPH_PATH_SELECT_H

#include "graph/view.h"

void select_paths(struct graph *graph, const struct selection *selection);
void mark_nodes_on_paths(struct graph *graph, const struct selection *selection);
u32 *depth_first_order(const u32 *parents, const u32 *by_rank, u32 nr);

static inline bool chain_count_is_selected(const struct profile *profile,
					   const struct selection *selection,
					   const struct chain_count *count)
{
	return selects_place(selection, count->cpu, profile->chains.at[count->chain].context);
}

static inline enum kmag_context path_node_context(const struct graph *graph,
						  const struct path_node *path_node)
{
	return graph->profile->chains.at[path_node->chain].context;
}

static inline bool path_node_is_handoff(const struct path_node *path_node)
{
	return path_node->kinds & EDGE_HANDOFF;
}

#endif
