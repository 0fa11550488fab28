// SPDX-License-Identifier: GPL-2.0-only
#include "graph/view.h"
#include "layout/neighbours.h"
#include "model/match.h"
#include "util/intern.h"

/* A lock has hundreds of callers. */
#define MAX_NEIGHBOURS 25

static bool is_candidate(const struct node *node)
{
	vec_for_each(edge, &node->in)
		if ((*edge)->shown)
			return true;
	vec_for_each(edge, &node->out)
		if ((*edge)->shown)
			return true;
	return node->listed;
}

static void draw_node(struct picture *picture, u32 id)
{
	index_list *folded = &picture->folded;
	u32 kept = 0;

	vec_for_each(drawn, &picture->nodes)
		if (*drawn == id)
			return;
	vec_push(&picture->nodes, id);
	picture->nr_candidates += !is_candidate(&picture->graph->nodes.at[id]);
	vec_for_each(helper, folded)
		if (*helper != id)
			folded->at[kept++] = *helper;
	folded->nr = kept;
}

static void draw_edge(struct picture *picture, const struct graph_edge *edge)
{
	draw_node(picture, edge->from);
	draw_node(picture, edge->to);
	vec_for_each(drawn_edge, &picture->drawn_edges)
		if (drawn_edge->from == edge->from && drawn_edge->to == edge->to)
			return;
	vec_push(&picture->drawn_edges, { edge->from, edge->to, edge });
}

static void expand_node(struct picture *picture, struct graph *graph, struct node *node, bool down)
{
	u32 nr = 0;

	vec_for_each(edge, down ? &node->out : &node->in) {
		const struct node *other = down ? edge_callee(graph, *edge) :
						  edge_caller(graph, *edge);

		if (!other->hidden && nr++ < MAX_NEIGHBOURS)
			draw_edge(picture, *edge);
	}
	/* Grey then marks the edge of what has been opened. In a diff it means unchanged. */
	node->selected |= nr && !graph->is_diff;
	if (nr > MAX_NEIGHBOURS)
		vec_push(&graph->remarks,
			 internf("of the %u %s of %s, the busiest %u were added", nr,
				 down ? "callees" : "callers", node->name, MAX_NEIGHBOURS));
}

/* @graph is the picture's. */
void picture_expand(struct picture *picture, struct graph *graph, const string_list *globs,
		    bool down)
{
	vec_for_each(glob, globs) {
		string_list one = { glob, 1 };
		bool found = false;

		vec_for_each(node, &graph->nodes) {
			if (node->hidden || !(node->in.nr || node->out.nr) ||
			    !function_matches(&one, node->name))
				continue;
			expand_node(picture, graph, node, down);
			found = true;
		}
		if (!found)
			vec_push(
				&graph->remarks,
				internf("no %s were added for %s: it is hidden, or did not run here",
					down ? "callees" : "callers", *glob));
	}
}
