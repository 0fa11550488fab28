// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's paths are 30 calls deep, and at a column a call the picture would
 * be a ribbon too wide to read. So a path goes down for a few steps, within its
 * column, before it goes right.
 */
#include "render/dot/stacking.h"

/* Fewer nodes make a lower picture, which must be narrower to fill a screen. */
#define NODES_PER_COLUMN 8
#define FEWEST_COLUMNS 6
#define MOST_COLUMNS 10
#define MAX_STACKED 4
#define MAX_HEIGHT 1000

struct stack_node {
	VEC(const struct drawn_edge *) out;
	u32 nr_in;
	u32 height; /* nodes on the longest path that starts here; 0 until known */
	const struct drawn_edge *main; /* which starts that path */
	bool follows; /* its only arrow in is its caller's main one */
};

static u32 measure(struct stack_node *nodes, u32 id, u32 room)
{
	struct stack_node *node = &nodes[id];
	u32 height = 0;

	if (node->height || !room)
		return node->height;
	node->height = 1; /* ends cycles */
	vec_for_each(drawn_edge, &node->out) {
		u32 below = (*drawn_edge)->to == id ? 0 :
						      measure(nodes, (*drawn_edge)->to, room - 1);

		if (below > height) {
			height = below;
			node->main = *drawn_edge;
		}
	}
	node->height = height + 1;
	return node->height;
}

static bool can_stack(const struct graph *graph, const struct drawn_edge *drawn_edge,
		      cluster_fn *cluster)
{
	return drawn_edge->edge && !edge_only_hands_off(drawn_edge->edge) &&
	       (!cluster || cluster(edge_caller(graph, drawn_edge->edge)) ==
				    cluster(edge_callee(graph, drawn_edge->edge)));
}

static void stack_path(const struct stack_node *nodes, u32 id, u32 per_column,
		       struct stacking *plan)
{
	const struct drawn_edge *drawn_edge;

	for (u32 nr = 1; (drawn_edge = nodes[id].main) && nodes[drawn_edge->to].follows; nr++) {
		if (nr % per_column) {
			if (plan[id].top == NONE)
				plan[id].top = id;
			plan[id].down = drawn_edge;
			plan[drawn_edge->to].top = plan[id].top;
		}
		id = drawn_edge->to;
	}
}

/* Returns an array by node, which the caller frees. No stack leaves its @cluster. */
struct stacking *plan_stacking(const struct picture *picture, cluster_fn *cluster, bool compact)
{
	const struct graph *graph = picture->graph;
	struct stacking *plan = xcalloc(graph->nodes.nr, sizeof(*plan));
	u32 columns = MAX(picture->nodes.nr / NODES_PER_COLUMN, FEWEST_COLUMNS);
	u32 depth = 1, per_column;
	struct stack_node *nodes;

	vec_for_each(id, &picture->nodes)
		plan[*id].top = NONE;
	if (!compact)
		return plan;

	nodes = xcalloc(graph->nodes.nr, sizeof(*nodes));
	vec_for_each(drawn_edge, &picture->drawn_edges) {
		vec_push(&nodes[drawn_edge->from].out, drawn_edge);
		nodes[drawn_edge->to].nr_in++;
	}
	vec_for_each(id, &picture->nodes) {
		u32 height = measure(nodes, *id, MAX_HEIGHT);
		const struct drawn_edge *drawn_edge = nodes[*id].main;

		depth = MAX(depth, height);
		if (drawn_edge && nodes[drawn_edge->to].nr_in == 1)
			nodes[drawn_edge->to].follows = can_stack(graph, drawn_edge, cluster);
	}

	columns = MIN(columns, MOST_COLUMNS);
	per_column = MIN((depth + columns - 1) / columns, MAX_STACKED);
	vec_for_each(id, &picture->nodes) {
		/* Stacking a short side branch would only add height. */
		if (!nodes[*id].follows && nodes[*id].height > MAX_STACKED)
			stack_path(nodes, *id, per_column, plan);
		vec_free(&nodes[*id].out);
	}
	free(nodes);
	return plan;
}
