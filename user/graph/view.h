/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A graph as an output shows it: with a selection's marks, weights and a caption. One graph can
 * have any number of views.
 */
#ifndef KMAG_GRAPH_VIEW_H
#define KMAG_GRAPH_VIEW_H

#include "graph/weights.h"
#include "model/caption.h"

struct node_marks {
	bool is_origin; /* --under or --above names it */
	bool unreached; /* --under or --above leaves it out */
	bool selected;
	bool hidden;
	bool listed; /* it has a bar in a histogram, and a row in a report by function */
};

struct edge_marks {
	bool passes; /* it is shown, or would be if neither of its ends were hidden */
	bool shown;
};

/* One of the two views that a diff compares, and where its nodes and edges are in the diff. */
struct diff_side {
	const struct graph_view *view;
	double scale;
	u32 *node_of, *edge_of; /* NONE for a node without edges */
};

enum side { SIDE_AFTER, SIDE_BEFORE, NR_SIDES };

struct graph_view {
	const struct graph *graph;
	const struct diff_side *sides; /* only for the view that graph_diff_init() makes */
	const struct selection *selection;
	struct node_marks *nodes;
	struct edge_marks *edges;
	bool is_empty; /* the selection keeps nothing; explain_empty_view() says why */
	struct weights weights;
	struct caption caption;
};

/* The graph and the selection must outlive the view. */
void graph_view_init(struct graph_view *view, const struct graph *graph,
		     const struct selection *selection, const struct metric *metric);
void graph_view_init_blank(struct graph_view *view, const struct graph *graph,
			   const struct metric *metric);
void graph_view_copy(struct graph_view *copy, const struct graph_view *view);
void graph_view_free(struct graph_view *view);

bool graph_view_has_weight(const struct graph_view *view);
index_list graph_view_listed(const struct graph_view *view);

edge_list graph_view_ranked(const struct graph_view *view, const edge_list *edges);
bool site_edge_is_shown(const struct graph_view *view, const struct site_edge *site_edge);

static inline const struct node_marks *node_marks(const struct graph_view *view,
						  const struct node *node)
{
	return &view->nodes[node - view->graph->nodes.at];
}

static inline const struct edge_marks *edge_marks(const struct graph_view *view,
						  const struct graph_edge *edge)
{
	return &view->edges[edge - view->graph->edges.at];
}

static inline u64 node_weight(const struct graph_view *view, const struct node *node)
{
	return view->weights.nodes[node - view->graph->nodes.at];
}

/* In a trace, the time of a function that was not hooked is unknown: it has only its callees'. */
static inline u64 node_known_weight(const struct graph_view *view, const struct node *node)
{
	bool is_known = node->calls || node_marks(view, node)->listed ||
			metric_is_timed(view->weights.metric, view->graph->profile);

	return is_known ? node_weight(view, node) : 0;
}

static inline u64 edge_weight(const struct graph_view *view, const struct graph_edge *edge)
{
	return view->weights.edges[edge - view->graph->edges.at];
}

static inline u64 node_weight_before(const struct graph_view *view, const struct node *node)
{
	return view->weights.nodes_before[node - view->graph->nodes.at];
}

static inline u64 edge_weight_before(const struct graph_view *view, const struct graph_edge *edge)
{
	return view->weights.edges_before[edge - view->graph->edges.at];
}

static inline u64 edge_rank(const struct graph_view *view, const struct graph_edge *edge)
{
	return view->weights.ranks[edge - view->graph->edges.at];
}

/* Are the weights something other than the graph's counts? */
static inline bool graph_view_is_reweighed(const struct graph_view *view)
{
	return view->weights.metric != view->graph->metric;
}

/* Are the weights samples and waits? Then a function has its time even if it was not hooked. */
static inline bool graph_view_is_timed(const struct graph_view *view)
{
	return metric_is_timed(view->weights.metric, view->graph->profile);
}

/* An edge needs one selected end, or with --inside both. */
static inline bool graph_view_wants_pair(const struct graph_view *view, u32 from, u32 to)
{
	return view->nodes[from].selected + view->nodes[to].selected > view->selection->inside;
}

#endif
