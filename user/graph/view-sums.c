// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-sums.h"
#include "graph/view-sums.h"

/* Without paths, nothing says which functions share a sample. */
static bool sums_by_stack(const struct graph *graph)
{
	return metric_is_per_stack(graph->metric) && graph->path_nodes.nr;
}

/*
 * Add up the nodes' counts by group. @group_of has each node's group, or NONE to leave the node
 * out. The caller frees the array.
 */
u64 *graph_view_sum_groups(const struct graph_view *view, const u32 *group_of, u32 nr_groups)
{
	const struct graph *graph = view->graph;
	u64 *sums = xcalloc(nr_groups, sizeof(*sums));
	__autofree bool *outermost = NULL;

	if (!sums_by_stack(graph)) {
		for (u32 i = 0; i < graph->nodes.nr; i++)
			if (group_of[i] != NONE)
				sums[group_of[i]] += graph->nodes.at[i].calls;
		return sums;
	}
	outermost = find_outermost(graph, group_of, nr_groups);
	vec_for_each(path_node, &graph->path_nodes)
		if (outermost[path_node - graph->path_nodes.at])
			sums[group_of[path_node->node]] += path_node->inclusive;
	return sums;
}

/* Each sample whose stack has a listed function, once. */
static void add_stacks(cpu_context_counts *counts, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	const struct profile *profile = graph->profile;
	__autofree bool *has_listed = xcalloc(graph->path_nodes.nr, sizeof(*has_listed));
	__autofree bool *is_counted = xcalloc(graph->path_nodes.nr, sizeof(*is_counted));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 parent = path_node->parent;

		has_listed[i] = (path_node->kept && view->nodes[path_node->node].listed) ||
				(parent != NONE && has_listed[parent]);
		/* With --above, a sample belongs to the nearest named function above its leaf. */
		is_counted[i] = path_node->own ? has_listed[i] :
						 parent != NONE && is_counted[parent];
	}
	vec_for_each(count, &profile->chain_counts) {
		u32 id = graph->path_node_of[count->chain];

		if (id != NONE && is_counted[id] && count->calls &&
		    selection_has_chain_count(view->selection, profile, count))
			vec_push(counts, { count->cpu, profile->chains.at[count->chain].context,
					   count->calls });
	}
}

/* Return the counts of the listed functions. A place can occur many times. The caller frees the list. */
cpu_context_counts graph_view_count_cpu_contexts(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	cpu_context_counts counts = {};

	if (sums_by_stack(graph)) {
		add_stacks(&counts, view);
		return counts;
	}
	vec_for_each(site_edge, &graph->site_edges)
		if (counted_calls(site_edge) &&
		    view->nodes[graph->edges.at[site_edge->edge].to].listed)
			vec_push(&counts, { site_edge->cpu, site_edge->context, site_edge->calls });
	return counts;
}
