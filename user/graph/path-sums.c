// SPDX-License-Identifier: GPL-2.0-only
#include "graph/forest.h"
#include "graph/path-sums.h"

typedef VEC(struct path_value) path_value_list;

struct value_walk {
	const struct graph *graph;
	const struct selection *selection;
	const struct metric *metric;
	const u32 *adders;
	path_value_list shares; /* of a metric with inclusive values, until all are known */
	path_value_fn *take;
	void *context;
};

/* The path nodes in depth-first order. */
u32 *path_walk_order(const struct graph *graph)
{
	u32 nr = graph->path_nodes.nr, *order = xcalloc(nr, sizeof(*order));
	__autofree u32 *parents = xcalloc(nr, sizeof(*parents));
	__autofree u32 *position = NULL;

	for (u32 i = 0; i < nr; i++)
		parents[i] = graph->path_nodes.at[i].parent;
	position = depth_first_order(parents, NULL, nr);
	for (u32 i = 0; i < nr; i++)
		order[position[i]] = i;
	return order;
}

/*
 * Return for each path node whether it is kept, and the first of its group on its path. The
 * inclusive values of those add up to the group's, with nothing counted twice. @group_of has
 * each path node's group, or NONE.
 */
static bool *find_outermost(const struct graph *graph, const u32 *group_of, u32 nr_groups)
{
	const struct path_node *paths = graph->path_nodes.at;
	bool *outermost = xcalloc(graph->path_nodes.nr, sizeof(*outermost));
	__autofree bool *on_path = xcalloc(nr_groups, sizeof(*on_path));
	const u32 *order = graph->walk_order;
	u32 at = NONE;

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		for (; at != paths[order[i]].parent; at = paths[at].parent)
			if (outermost[at])
				on_path[group_of[at]] = false;
		at = order[i];
		if (paths[at].kept && group_of[at] != NONE && !on_path[group_of[at]])
			outermost[at] = on_path[group_of[at]] = true;
	}
	return outermost;
}

/* Return what lies at or beneath the path nodes of each group. */
u64 *sum_path_groups(const struct graph *graph, const u64 *inclusive, const u32 *group_of,
		     u32 nr_groups)
{
	__autofree bool *outermost = find_outermost(graph, group_of, nr_groups);
	u64 *sums = xcalloc(nr_groups, sizeof(*sums));

	for (u32 i = 0; i < graph->path_nodes.nr; i++)
		if (outermost[i])
			sums[group_of[i]] += inclusive[i];
	return sums;
}

static u32 *nodes_of_paths(const struct graph *graph)
{
	u32 *nodes = xcalloc(graph->path_nodes.nr, sizeof(*nodes));

	for (u32 i = 0; i < graph->path_nodes.nr; i++)
		nodes[i] = graph->path_nodes.at[i].node;
	return nodes;
}

/* Return for each path node whether it is kept, and no recursive call. */
bool *find_outermost_calls(const struct graph *graph)
{
	__autofree u32 *nodes = nodes_of_paths(graph);

	return find_outermost(graph, nodes, graph->nodes.nr);
}

u64 *sum_paths_by_node(const struct graph *graph, const u64 *inclusive)
{
	__autofree u32 *nodes = nodes_of_paths(graph);

	return sum_path_groups(graph, inclusive, nodes, graph->nodes.nr);
}

u64 *sum_paths_by_edge(const struct graph *graph, const u64 *inclusive)
{
	__autofree u32 *edges = xcalloc(graph->path_nodes.nr, sizeof(*edges));

	for (u32 i = 0; i < graph->path_nodes.nr; i++)
		edges[i] = graph->path_nodes.at[i].edge;
	return sum_path_groups(graph, inclusive, edges, graph->edges.nr);
}

/*
 * Return what each path node has of a metric that includes callees, less what lies beneath the
 * path node. Only the repaired paths say what that is: in the chains, a tail-called function is
 * its caller's sibling.
 */
static u64 *deduct_callees(const struct graph *graph, const struct metric *metric)
{
	const struct profile *profile = graph->profile;
	u64 *own = xcalloc(graph->path_nodes.nr, sizeof(*own));
	__autofree u64 *parts = xcalloc(graph->path_nodes.nr, sizeof(*parts));
	__autofree u64 *beneath = xcalloc(graph->path_nodes.nr, sizeof(*beneath));

	/* A path node's other chains are those of f.part.0, which ran within those of f. */
	for (u32 i = 0; i < profile->chains.nr; i++) {
		u32 id = graph->path_node_of[i];

		if (id != NONE)
			(graph->path_nodes.at[id].chain == i ? own : parts)[id] +=
				metric->inclusive_value(&profile->chains.at[i]);
	}
	for (u32 i = graph->path_nodes.nr; i--;) {
		u32 parent = graph->path_nodes.at[i].parent;
		u64 inclusive = MAX(MAX(own[i], parts[i]), beneath[i]);

		own[i] = inclusive - beneath[i];
		if (parent != NONE)
			beneath[parent] += inclusive;
	}
	return own;
}

/* Turn shares into values: divide each path node's own value among its shares, in proportion. */
static void deal_out(path_value_list *shares, const struct graph *graph,
		     const struct metric *metric)
{
	__autofree u64 *left = deduct_callees(graph, metric);
	__autofree u64 *shares_left = xcalloc(graph->path_nodes.nr, sizeof(*shares_left));

	vec_for_each(share, shares)
		shares_left[share->path_node] += share->value;
	vec_for_each(share, shares) {
		u32 id = share->path_node;
		u64 value = scaled(left[id], share->value, shares_left[id]);

		shares_left[id] -= share->value;
		left[id] -= value;
		share->value = value;
	}
}

/* Return for each path node the nearest one at or above it that adds to the sums, or NONE. */
u32 *find_adders(const struct graph *graph)
{
	u32 *adders = xcalloc(graph->path_nodes.nr, sizeof(*adders));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		adders[i] = path_node->adds	      ? i :
			    path_node->parent == NONE ? NONE :
							adders[path_node->parent];
	}
	return adders;
}

static void pass_on(const struct value_walk *walk, struct path_value item)
{
	item.path_node = walk->adders[item.path_node];
	if (item.path_node != NONE && item.value &&
	    selection_has_cpu_context(walk->selection, item.cpu, item.context) &&
	    selection_has_task(walk->selection, item.task))
		walk->take(item, walk->context);
}

static void take_chain_value(struct chain_value item, void *context)
{
	struct value_walk *walk = context;
	const struct graph *graph = walk->graph;
	u32 id = graph->path_node_of[item.chain];
	const struct chain *chain = &graph->profile->chains.at[item.chain];
	struct path_value value = { id, item.cpu, chain->context, item.value, chain->task };

	if (id == NONE || !item.value)
		return;
	if (metric_includes_callees(walk->metric, graph->profile))
		vec_push(&walk->shares, value);
	else if (metric_is_per_stack(walk->metric) ||
		 (walk->adders[id] == id && is_call_of(graph, id, item.chain)))
		pass_on(walk, value);
}

/*
 * Give @take the values of @metric on the selected CPUs, contexts and tasks. With --above, the samples
 * and the time beneath a named function become its own.
 */
void for_each_path_value(const struct graph *graph, const struct selection *selection,
			 const struct metric *metric, path_value_fn *take, void *context)
{
	__autofree u32 *adders = find_adders(graph);
	struct value_walk walk = { graph,  selection,	 metric,
				   adders, .take = take, .context = context };

	metric->for_each_value(graph->profile, take_chain_value, &walk);
	if (metric_includes_callees(metric, graph->profile))
		deal_out(&walk.shares, graph, metric);
	vec_for_each(item, &walk.shares)
		pass_on(&walk, *item);
	vec_free(&walk.shares);
}

static void add_own(struct path_value item, void *own)
{
	((u64 *)own)[item.path_node] += item.value;
}

void path_sums_init(struct path_sums *sums, const struct graph *graph,
		    const struct selection *selection, const struct metric *metric)
{
	sums->own = xcalloc(graph->path_nodes.nr, sizeof(*sums->own));
	sums->inclusive = xcalloc(graph->path_nodes.nr, sizeof(*sums->inclusive));
	if (graph->path_nodes.nr)
		for_each_path_value(graph, selection, metric, add_own, sums->own);
	for (u32 i = graph->path_nodes.nr; i--;) {
		u32 parent = graph->path_nodes.at[i].parent;

		sums->inclusive[i] += sums->own[i];
		if (parent != NONE)
			sums->inclusive[parent] += sums->inclusive[i];
	}
}
