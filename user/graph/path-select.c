// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-select.h"
#include "model/match.h"

/* For each node: does it match? The caller frees the array. */
static bool *matching_nodes(const struct graph *graph, const string_list *globs)
{
	bool *matches = xcalloc(graph->nodes.nr, sizeof(*matches));

	for (u32 i = 0; globs->nr && i < graph->nodes.nr; i++)
		matches[i] = function_matches(globs, graph->nodes.at[i].name);
	return matches;
}

static u32 one_further(u32 distance)
{
	return distance == NONE ? NONE : distance + 1;
}

/*
 * For each step, how many calls beneath a function of --under it lies, or without that,
 * beneath its root. With --above alone, all are 0.
 */
static u32 *distances_down(const struct graph *graph, const struct selection *selection)
{
	const string_list *globs = &selection->under;
	u32 *down = xcalloc(graph->path_nodes.nr, sizeof(*down));
	bool *matches = matching_nodes(graph, globs);

	for (u32 i = 0; (globs->nr || !selection->above.nr) && i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		bool is_start = globs->nr ? matches[path_node->node] : path_node->parent == NONE;

		if (!is_start || path_node_is_handoff(path_node))
			down[i] = path_node->parent == NONE ? NONE :
							      one_further(down[path_node->parent]);
	}
	free(matches);
	return down;
}

/* Keep the paths from a function of --under, or else from a root, to one of --above. */
static void keep_above(struct graph *graph, const struct selection *selection, const u32 *down,
		       u32 depth)
{
	bool *matches = matching_nodes(graph, &selection->above);
	u32 *up = xcalloc(graph->path_nodes.nr, sizeof(*up));
	u64 *below = xcalloc(graph->path_nodes.nr, sizeof(*below));

	memset(up, 0xff, graph->path_nodes.nr * sizeof(*up));
	for (u32 i = graph->path_nodes.nr; i--;) {
		struct path_node *path_node = &graph->path_nodes.at[i];
		bool is_goal = matches[path_node->node] && down[i] != NONE;

		below[i] += path_node_is_handoff(path_node) ? 0 : path_node->calls;
		if (is_goal)
			up[i] = 0;
		/* Samples beneath a function are its own; of an uncounted one, only that it ran. */
		if (is_goal && graph->profile->event)
			path_node->own = below[i];
		else if (!is_goal)
			path_node->own = 0;
		if (!is_goal && path_node->parent != NONE)
			graph->path_nodes.at[path_node->parent].period += path_node->period;
		path_node->kept = (u64)down[i] + up[i] <= depth &&
				  (below[i] || path_node->calls || up[i]);
		if (path_node->parent == NONE)
			continue;
		if (!is_goal || !graph->profile->event)
			below[path_node->parent] += below[i];
		if (path_node->kept)
			up[path_node->parent] = MIN(up[path_node->parent], one_further(up[i]));
	}
	free(below);
	free(up);
	free(matches);
}

/* Mark the steps that are kept, and add up their counts. */
void select_paths(struct graph *graph, const struct selection *selection)
{
	u32 *down = distances_down(graph, selection);
	u32 depth = selection_depth(selection);

	graph->on_paths = selection->under.nr || selection->above.nr;
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		struct path_node *path_node = &graph->path_nodes.at[i];

		path_node->kept = down[i] <= depth;
		path_node->own = path_node_is_handoff(path_node) ? 0 : path_node->calls;
	}
	if (selection->above.nr)
		keep_above(graph, selection, down, depth);
	for (u32 i = graph->path_nodes.nr; i--;) {
		struct path_node *path_node = &graph->path_nodes.at[i];

		path_node->inclusive += path_node->own;
		if (path_node->parent != NONE)
			graph->path_nodes.at[path_node->parent].inclusive += path_node->inclusive;
	}
	free(down);
}

/**
 * depth_first_order - arrange a forest
 * @parents: of each item: an earlier one, or NONE
 * @by_rank: all items, in the order that siblings should have
 *
 * Return: the place of each item, in an array that the caller frees.
 */
u32 *depth_first_order(const u32 *parents, const u32 *by_rank, u32 nr)
{
	u32 *place = xcalloc(nr, sizeof(*place)), *beneath = xcalloc(nr, sizeof(*beneath));
	u32 *taken = xcalloc(nr, sizeof(*taken)), taken_by_roots = 0;

	for (u32 i = nr; i--;)
		if (parents[i] != NONE)
			beneath[parents[i]] += 1 + beneath[i];
	for (u32 rank = 0; rank < nr; rank++) {
		u32 i = by_rank ? by_rank[rank] : rank;
		u32 *room = parents[i] == NONE ? &taken_by_roots : &taken[parents[i]];

		place[i] = *room;
		*room += 1 + beneath[i];
	}
	for (u32 i = 0; i < nr; i++)
		if (parents[i] != NONE)
			place[i] += place[parents[i]] + 1;
	free(taken);
	free(beneath);
	return place;
}

/* In a recursion only the outermost call counts, or a function could exceed the total. */
static void add_inclusive(struct graph *graph)
{
	const struct path_node *path_nodes = graph->path_nodes.at;
	u32 nr = graph->path_nodes.nr, *parents = xcalloc(nr, sizeof(*parents));
	u32 *order = xcalloc(nr, sizeof(*order)), *on_path = xcalloc(graph->nodes.nr, sizeof(u32));
	u32 *place, at = NONE;

	for (u32 i = 0; i < nr; i++)
		parents[i] = path_nodes[i].parent;
	place = depth_first_order(parents, NULL, nr);
	for (u32 i = 0; i < nr; i++)
		order[place[i]] = i;
	for (u32 i = 0; i < nr; i++) {
		const struct path_node *path_node = &path_nodes[order[i]];

		for (; at != path_node->parent; at = path_nodes[at].parent)
			on_path[path_nodes[at].node] -= path_nodes[at].kept;
		at = order[i];
		if (path_node->kept && !on_path[path_node->node]++)
			graph->nodes.at[path_node->node].inclusive += path_node->inclusive;
	}
	free(place);
	free(on_path);
	free(order);
	free(parents);
}

void mark_nodes_on_paths(struct graph *graph, const struct selection *selection)
{
	add_inclusive(graph);
	vec_for_each(node, &graph->nodes) {
		/* A sample counts once for a function, whatever the edges by which it passed. */
		if (graph->profile->event && node->host == NONE)
			node->calls = node->inclusive;
		node->unreached = graph->on_paths;
		node->is_origin = function_matches(&selection->under, node->name) ||
				  function_matches(&selection->above, node->name);
	}
	vec_for_each(path_node, &graph->path_nodes)
		if (path_node->kept)
			graph->nodes.at[path_node->node].unreached = false;
}
