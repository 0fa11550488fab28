// SPDX-License-Identifier: GPL-2.0-only
#include "layout/neighbours.h"
#include "model/match.h"
#include "util/intern.h"

/* The most neighbours that one function adds. A lock has hundreds of callers. */
#define MAX_NEIGHBOURS 25

static bool is_candidate(const struct graph_view *view, const struct node *node)
{
	vec_for_each(edge, &node->in)
		if (edge_marks(view, *edge)->shown)
			return true;
	vec_for_each(edge, &node->out)
		if (edge_marks(view, *edge)->shown)
			return true;
	return node_marks(view, node)->listed;
}

static void draw_node(struct picture *picture, u32 id)
{
	index_list *folded = &picture->folded;
	u32 kept = 0;

	vec_for_each(drawn, &picture->nodes)
		if (*drawn == id)
			return;
	vec_push(&picture->nodes, id);
	picture->nr_candidates += !is_candidate(picture->view, &picture->view->graph->nodes.at[id]);
	vec_for_each(helper, folded)
		if (*helper != id)
			folded->at[kept++] = *helper;
	folded->nr = kept;
}

static void draw_edge(struct picture *picture, const struct graph_edge *edge)
{
	draw_node(picture, edge->from);
	draw_node(picture, edge->to);
	vec_for_each(drawn, &picture->edges)
		if (drawn->from == edge->from && drawn->to == edge->to)
			return;
	vec_push(&picture->edges, drawn_edge_of(picture->view, edge));
}

static void add_neighbours_of(struct picture *picture, struct graph_view *view,
			      const struct node *node, bool callees)
{
	const struct graph *graph = view->graph;
	__autofree edge_list edges = graph_view_ranked(view, callees ? &node->out : &node->in);
	u32 nr = 0;

	vec_for_each(edge, &edges) {
		const struct node *other = callees ? edge_callee(graph, *edge) :
						     edge_caller(graph, *edge);

		if (!node_marks(view, other)->hidden && nr++ < MAX_NEIGHBOURS)
			draw_edge(picture, *edge);
	}
	/*
	 * Unselected nodes are grey, so grey comes to mean "not expanded". In a diff it means
	 * "unchanged".
	 */
	view->nodes[node - graph->nodes.at].selected |= nr && !graph->is_diff;
	if (nr > MAX_NEIGHBOURS)
		vec_push(&view->caption.remarks,
			 internf("of the %u %s of %s, the heaviest %u were added", nr,
				 callees ? "callees" : "callers", node->name, MAX_NEIGHBOURS));
}

void picture_add_neighbours(struct picture *picture, struct graph_view *view,
			    const string_list *globs, bool callees)
{
	vec_for_each(glob, globs) {
		string_list one = { glob, 1 };
		bool found = false;

		vec_for_each(node, &view->graph->nodes) {
			if (node_marks(view, node)->hidden || !node_has_edges(node) ||
			    !function_id_matches(&one, node_function_id(node)))
				continue;
			add_neighbours_of(picture, view, node, callees);
			found = true;
		}
		if (!found)
			vec_push(
				&view->caption.remarks,
				internf("no %s were added for %s: it is hidden, or did not run here",
					callees ? "callees" : "callers", *glob));
	}
}
