// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/cpu-calls.h"
#include "graph/view-sums.h"

/* Adds up, for each CPU and context, the weights of the nodes or path nodes that are @wanted. */
struct place_sums {
	const bool *wanted;
	bool by_task;
	struct keymap ids;
	cpu_context_weights list;
};

/* Without paths, nothing says which functions share a sample. */
static bool sums_by_stack(const struct graph_view *view)
{
	return metric_is_per_stack(view->weights.metric) && view->graph->path_nodes.nr;
}

u64 scaled_weight(u64 weight, double scale)
{
	if (scale == 1 || !weight)
		return weight;
	/* A function that ran must not be rounded down to "gone". */
	return MAX(llround((double)weight * scale), 1);
}

static u64 *add_up(const u64 *weights, u32 nr, const u32 *group_of, u32 nr_groups)
{
	u64 *sums = xcalloc(nr_groups, sizeof(*sums));

	for (u32 i = 0; i < nr; i++)
		if (group_of[i] != NONE)
			sums[group_of[i]] += weights[i];
	return sums;
}

static u64 *sum_nodes(const struct graph_view *view, const u32 *group_of, u32 nr_groups)
{
	const struct graph *graph = view->graph;
	__autofree index_list groups = {};

	if (!sums_by_stack(view))
		return add_up(view->weights.nodes, graph->nodes.nr, group_of, nr_groups);
	vec_for_each(path_node, &graph->path_nodes)
		vec_push(&groups, group_of[path_node->node]);
	return sum_path_groups(graph, view->weights.paths.inclusive, groups.at, nr_groups);
}

static u64 *sum_edges(const struct graph_view *view, const u32 *group_of, u32 nr_groups)
{
	const struct graph *graph = view->graph;
	__autofree index_list groups = {};

	if (!sums_by_stack(view))
		return add_up(view->weights.edges, graph->edges.nr, group_of, nr_groups);
	vec_for_each(path_node, &graph->path_nodes)
		vec_push(&groups, path_node->edge == NONE ? NONE : group_of[path_node->edge]);
	return sum_path_groups(graph, view->weights.paths.inclusive, groups.at, nr_groups);
}

/* A diff has no paths, so each side adds up its own. @in_diff maps its @nr items to the diff's. */
static u64 *sum_side(const struct diff_side *side, const u32 *in_diff, u32 nr,
		     u64 *(*sum)(const struct graph_view *, const u32 *, u32), const u32 *group_of,
		     u32 nr_groups)
{
	__autofree u32 *groups = xcalloc(nr, sizeof(*groups));
	u64 *sums;

	for (u32 i = 0; i < nr; i++)
		groups[i] = in_diff[i] == NONE ? NONE : group_of[in_diff[i]];
	sums = sum(side->view, groups, nr_groups);
	for (u32 i = 0; i < nr_groups; i++)
		sums[i] = scaled_weight(sums[i], side->scale);
	return sums;
}

u64 *graph_view_sum_nodes(const struct graph_view *view, enum side side, const u32 *group_of,
			  u32 nr_groups)
{
	const struct diff_side *of = view->sides ? &view->sides[side] : NULL;

	if (of)
		return sum_side(of, of->node_of, of->view->graph->nodes.nr, sum_nodes, group_of,
				nr_groups);
	return side == SIDE_AFTER ? sum_nodes(view, group_of, nr_groups) :
				    xcalloc(nr_groups, sizeof(u64));
}

u64 *graph_view_sum_edges(const struct graph_view *view, enum side side, const u32 *group_of,
			  u32 nr_groups)
{
	const struct diff_side *of = view->sides ? &view->sides[side] : NULL;

	if (of)
		return sum_side(of, of->edge_of, of->view->graph->edges.nr, sum_edges, group_of,
				nr_groups);
	return side == SIDE_AFTER ? sum_edges(view, group_of, nr_groups) :
				    xcalloc(nr_groups, sizeof(u64));
}

u64 *graph_view_sum_site_edges(const struct graph_view *view, const u32 *group_of, u32 nr_groups)
{
	const struct graph *graph = view->graph;
	__autofree u32 *groups = NULL;
	__autofree VEC(u64) calls = {};

	if (!sums_by_stack(view)) {
		vec_for_each(site_edge, &graph->site_edges)
			vec_push(&calls, counted_calls(site_edge));
		return add_up(calls.at, calls.nr, group_of, nr_groups);
	}
	groups = xcalloc(graph->path_nodes.nr, sizeof(*groups));
	memset(groups, 0xff, graph->path_nodes.nr * sizeof(*groups));
	for (u32 i = 0; i < graph->site_edges.nr; i++)
		groups[graph->site_edges.at[i].path_node] = group_of[i];
	return sum_path_groups(graph, view->weights.paths.inclusive, groups, nr_groups);
}

static void add_to_place(struct place_sums *sums, struct cpu_context_weight item)
{
	const char *task = sums->by_task ? item.task : NULL;
	u32 id = keymap_add(&sums->ids, KEY(item.cpu, item.context, KEY_PTR(task)));

	if (id == sums->list.nr)
		vec_push(&sums->list, { item.cpu, item.context, .task = task });
	sums->list.at[id].weight += item.weight;
}

static void take_path_value(struct path_value item, void *context)
{
	struct place_sums *sums = context;

	if (sums->wanted[item.path_node])
		add_to_place(sums, (struct cpu_context_weight){ item.cpu, item.context, item.value,
								item.task });
}

static void take_calls(struct cpu_calls item, void *context)
{
	struct place_sums *sums = context;

	if (sums->wanted[item.node])
		add_to_place(sums, (struct cpu_context_weight){ item.cpu, item.context, item.calls,
								item.task });
}

/* Return for each path node whether its stack has one of @nodes. The caller frees the array. */
static bool *paths_through(const struct graph *graph, const bool *nodes)
{
	bool *passes = xcalloc(graph->path_nodes.nr, sizeof(*passes));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		passes[i] = (path_node->kept && nodes[path_node->node]) ||
			    (path_node->parent != NONE && passes[path_node->parent]);
	}
	return passes;
}

/* Return the weight of the nodes that @nodes marks, for each CPU and context, and perhaps task. */
cpu_context_weights graph_view_by_cpu_context(const struct graph_view *view, const bool *nodes,
					      bool by_task)
{
	__autofree bool *paths = sums_by_stack(view) ? paths_through(view->graph, nodes) : NULL;
	struct place_sums sums = { paths ?: nodes, by_task };

	if (paths)
		for_each_path_value(view->graph, view->selection, view->weights.metric,
				    take_path_value, &sums);
	else
		for_each_cpu_calls(view->graph, view->selection, by_task, take_calls, &sums);
	keymap_free(&sums.ids);
	return sums.list;
}
