// SPDX-License-Identifier: GPL-2.0-only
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
	const struct drawn_edge *main; /* the first edge of that path */
	bool follows; /* its only edge in is its caller's main edge */
};

static u32 measure(struct stack_node *nodes, u32 id, u32 room)
{
	struct stack_node *node = &nodes[id];
	u32 height = 0;

	if (node->height || !room)
		return node->height;
	node->height = 1; /* so that a cycle ends here */
	vec_for_each(drawn, &node->out) {
		u32 below = (*drawn)->to == id ? 0 : measure(nodes, (*drawn)->to, room - 1);

		if (below > height) {
			height = below;
			node->main = *drawn;
		}
	}
	node->height = height + 1;
	return node->height;
}

static bool can_stack(const struct graph *graph, const struct drawn_edge *drawn,
		      node_group_fn *cluster)
{
	return drawn->edge && !edge_only_hands_off(drawn->edge) &&
	       (!cluster || cluster(edge_caller(graph, drawn->edge)) ==
				    cluster(edge_callee(graph, drawn->edge)));
}

static void stack_path(const struct stack_node *nodes, u32 id, u32 per_column,
		       struct stacking *plan)
{
	const struct drawn_edge *drawn;

	for (u32 nr = 1; (drawn = nodes[id].main) && nodes[drawn->to].follows; nr++) {
		if (nr % per_column) {
			if (plan[id].top == NONE)
				plan[id].top = id;
			plan[id].down = drawn;
			plan[drawn->to].top = plan[id].top;
		}
		id = drawn->to;
	}
}

/* Return an item for each node, in an array that the caller frees. No stack leaves its @cluster. */
struct stacking *plan_stacking(const struct picture *picture, node_group_fn *cluster, bool compact)
{
	const struct graph *graph = picture->view->graph;
	struct stacking *plan = xcalloc(graph->nodes.nr, sizeof(*plan));
	u32 columns = MAX(picture->nodes.nr / NODES_PER_COLUMN, FEWEST_COLUMNS);
	u32 depth = 1, per_column;
	struct stack_node *nodes;

	vec_for_each(id, &picture->nodes)
		plan[*id].top = NONE;
	if (!compact)
		return plan;

	nodes = xcalloc(graph->nodes.nr, sizeof(*nodes));
	vec_for_each(drawn, &picture->edges) {
		vec_push(&nodes[drawn->from].out, drawn);
		nodes[drawn->to].nr_in++;
	}
	vec_for_each(id, &picture->nodes) {
		u32 height = measure(nodes, *id, MAX_HEIGHT);
		const struct drawn_edge *drawn = nodes[*id].main;

		depth = MAX(depth, height);
		if (drawn && nodes[drawn->to].nr_in == 1)
			nodes[drawn->to].follows = can_stack(graph, drawn, cluster);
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
