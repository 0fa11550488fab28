// SPDX-License-Identifier: GPL-2.0-only
#include "graph/weights.h"
#include "util/error.h"

/* For each step, the time in it and not beneath it. The caller frees it. */
static u64 *self_times(const struct graph *graph)
{
	u64 *self = xcalloc(graph->path_nodes.nr, sizeof(*self));
	u64 *beneath = xcalloc(graph->path_nodes.nr, sizeof(*beneath));

	for (u32 i = 0; i < graph->profile->chains.nr; i++)
		if (graph->path_node_of[i] != NONE)
			self[graph->path_node_of[i]] += graph->profile->chains.at[i].ns;
	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u64 all = MAX(self[i], beneath[i]);

		self[i] = path_node->own ? all - beneath[i] : 0;
		if (path_node->parent != NONE)
			beneath[path_node->parent] += all;
	}
	free(beneath);
	return self;
}

/* Returns the time in all. */
static u64 add_up(struct graph_times *times, const struct graph *graph, const u64 *self)
{
	u64 *total = xcalloc(graph->path_nodes.nr, sizeof(*total)), all = 0;

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 outer = path_node->parent;
		const struct graph_edge *edge =
			outer == NONE ? NULL :
					graph_find_edge(graph, graph->path_nodes.at[outer].node,
							path_node->node);

		total[i] += self[i];
		all += self[i];
		if (outer != NONE)
			total[outer] += total[i];
		while (outer != NONE && graph->path_nodes.at[outer].node != path_node->node)
			outer = graph->path_nodes.at[outer].parent;
		if (outer == NONE)
			times->node_ns[path_node->node] += total[i];
		if (outer == NONE && edge)
			times->edge_ns[edge - graph->edges.at] += total[i];
	}
	free(total);
	return all;
}

/* A picture keeps what its steps' own calls lead to, so lend them the times for that long. */
static void swap_weights(struct graph *graph, u64 *weights)
{
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		u64 own = graph->path_nodes.at[i].own;

		graph->path_nodes.at[i].own = weights[i];
		weights[i] = own;
	}
}

int picture_by_time(struct picture *picture, struct graph_times *times, struct graph *graph,
		    u32 budget)
{
	u64 *self = graph->path_nodes.nr ? self_times(graph) : NULL;
	int err = 0;

	times->node_ns = xcalloc(graph->nodes.nr, sizeof(*times->node_ns));
	times->edge_ns = xcalloc(graph->edges.nr, sizeof(*times->edge_ns));
	if (self && add_up(times, graph, self)) {
		swap_weights(graph, self);
		picture_compose(picture, graph, budget);
		swap_weights(graph, self);
	} else {
		err = fail("nothing that is selected has a time; record with kmag trace");
	}
	free(self);
	return err;
}

void graph_times_free(struct graph_times *times)
{
	free(times->node_ns);
	free(times->edge_ns);
}
