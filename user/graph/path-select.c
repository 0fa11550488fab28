// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-select.h"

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
	u32 *down = xcalloc(graph->steps.nr, sizeof(*down));
	bool *matches = matching_nodes(graph, globs);

	for (u32 i = 0; (globs->nr || !selection->above.nr) && i < graph->steps.nr; i++) {
		const struct step *step = &graph->steps.at[i];
		bool is_start = globs->nr ? matches[step->node] : step->parent == NONE;

		if (!is_start || step_is_handoff(step))
			down[i] = step->parent == NONE ? NONE : one_further(down[step->parent]);
	}
	free(matches);
	return down;
}

/* Keep the paths from a function of --under, or else from a root, to one of --above. */
static void keep_above(struct graph *graph, const struct selection *selection, const u32 *down,
		       u32 depth)
{
	bool *matches = matching_nodes(graph, &selection->above);
	u32 *up = xcalloc(graph->steps.nr, sizeof(*up));
	u64 *below = xcalloc(graph->steps.nr, sizeof(*below));

	memset(up, 0xff, graph->steps.nr * sizeof(*up));
	for (u32 i = graph->steps.nr; i--;) {
		struct step *step = &graph->steps.at[i];
		bool is_goal = matches[step->node] && down[i] != NONE;

		below[i] += step_is_handoff(step) ? 0 : step->calls;
		if (is_goal)
			up[i] = 0;
		/* Samples beneath a function are its own; of an uncounted one, only that it ran. */
		if (is_goal && graph->profile->event)
			step->own = below[i];
		else if (!is_goal)
			step->own = 0;
		if (!is_goal && step->parent != NONE)
			graph->steps.at[step->parent].period += step->period;
		step->kept = (u64)down[i] + up[i] <= depth && (below[i] || step->calls || up[i]);
		if (step->parent == NONE)
			continue;
		if (!is_goal || !graph->profile->event)
			below[step->parent] += below[i];
		if (step->kept)
			up[step->parent] = MIN(up[step->parent], one_further(up[i]));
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
	for (u32 i = 0; i < graph->steps.nr; i++) {
		struct step *step = &graph->steps.at[i];

		step->kept = down[i] <= depth;
		step->own = step_is_handoff(step) ? 0 : step->calls;
	}
	if (selection->above.nr)
		keep_above(graph, selection, down, depth);
	for (u32 i = graph->steps.nr; i--;) {
		struct step *step = &graph->steps.at[i];

		step->inclusive += step->own;
		if (step->parent != NONE)
			graph->steps.at[step->parent].inclusive += step->inclusive;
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
	const struct step *steps = graph->steps.at;
	u32 nr = graph->steps.nr, *parents = xcalloc(nr, sizeof(*parents));
	u32 *order = xcalloc(nr, sizeof(*order)), *on_path = xcalloc(graph->nodes.nr, sizeof(u32));
	u32 *place, at = NONE;

	for (u32 i = 0; i < nr; i++)
		parents[i] = steps[i].parent;
	place = depth_first_order(parents, NULL, nr);
	for (u32 i = 0; i < nr; i++)
		order[place[i]] = i;
	for (u32 i = 0; i < nr; i++) {
		const struct step *step = &steps[order[i]];

		for (; at != step->parent; at = steps[at].parent)
			on_path[steps[at].node] -= steps[at].kept;
		at = order[i];
		if (step->kept && !on_path[step->node]++)
			graph->nodes.at[step->node].inclusive += step->inclusive;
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
	vec_for_each(step, &graph->steps)
		if (step->kept)
			graph->nodes.at[step->node].unreached = false;
}
