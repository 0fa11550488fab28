// SPDX-License-Identifier: GPL-2.0-only
#include "graph/reach.h"
#include "graph/view.h"
#include "util/intern.h"

static void reach_by_paths(struct graph_view *view)
{
	vec_for_each(path_node, &view->graph->path_nodes)
		if (path_node->kept)
			view->nodes[path_node->node].unreached = false;
}

/*
 * Without chains, follow the edges. A path stays in one context: otherwise every function
 * would lead to every other, by way of the softirqs that run when a lock is dropped.
 */
static void reach_by_edges(struct graph_view *view)
{
	const struct selection *selection = view->selection;

	for (int context = 0; context < KMAG_NR_CONTEXTS; context++) {
		__autofree u32 *down = reach_from(view->graph, &selection->under, true, context);
		__autofree u32 *up = reach_from(view->graph, &selection->above, false, context);

		for (u32 i = 0; i < view->graph->nodes.nr; i++)
			view->nodes[i].unreached &=
				!selection_has_distance(selection, down[i], up[i]);
	}
	vec_push(
		&view->caption.remarks,
		"this is what is reachable through recorded pairs, not whole paths: a count includes calls that came another way");
}

static void mark_nodes(struct graph_view *view)
{
	const struct graph *graph = view->graph;

	if (selection_narrows_paths(view->selection)) {
		for (u32 i = 0; i < graph->nodes.nr; i++)
			view->nodes[i].unreached = true;
		(graph->on_paths ? reach_by_paths : reach_by_edges)(view);
	}
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const struct node *node = &graph->nodes.at[i];
		struct function_marks function =
			selection_mark_function(view->selection, node_function_id(node));
		struct node_marks *marks = &view->nodes[i];

		marks->is_origin = function.is_under || function.is_above;
		marks->selected = function.selected && node_has_edges(node) && !marks->unreached;
		marks->hidden = function.hidden;
	}
}

static void list_node(struct graph_view *view, u32 id)
{
	struct node_marks *marks = &view->nodes[id];
	u64 weight = graph_view_is_timed(view) ? view->weights.nodes[id] :
						 view->graph->nodes.at[id].calls;

	marks->listed = marks->selected && !marks->hidden && weight;
	view->is_empty &= !marks->listed;
}

static void mark_edge(struct graph_view *view, u32 id)
{
	const struct graph_edge *edge = &view->graph->edges.at[id];
	const struct node_marks *from = &view->nodes[edge->from], *to = &view->nodes[edge->to];
	bool wanted = graph_view_wants_pair(view, edge->from, edge->to);

	if (edge->traffic < view->selection->min_calls || from->unreached || to->unreached ||
	    (graph_view_is_timed(view) && !view->weights.edges[id]) ||
	    (view->selection->indirect && !(edge->kinds & (EDGE_INDIRECT | EDGE_STATIC))))
		return;
	view->edges[id].passes = wanted || from->hidden || to->hidden;
	view->edges[id].shown = wanted && !from->hidden && !to->hidden;
	view->is_empty &= !view->edges[id].shown;
	list_node(view, edge->to);
}

static void init_marks(struct graph_view *view, const struct graph *graph,
		       const struct selection *selection)
{
	*view = (struct graph_view){
		.graph = graph,
		.selection = selection,
		.nodes = xcalloc(graph->nodes.nr, sizeof(*view->nodes)),
		.edges = xcalloc(graph->edges.nr, sizeof(*view->edges)),
	};
}

/* For a graph that is derived from views, such as a diff. The caller sets all marks and weights. */
void graph_view_init_blank(struct graph_view *view, const struct graph *graph,
			   const struct metric *metric)
{
	init_marks(view, graph, &select_all);
	weights_init(&view->weights, graph, metric);
}

static const char *describe_samples(const struct times *times)
{
	const struct estimate *parts = times->accounts[KMAG_ACCOUNT_ALL].parts;
	u64 samples = parts[KMAG_TIME_KERNEL].samples;

	return internf(
		"CPU time is estimated from %s%s sample%s, and leaves out user mode (%s) and kmag's overhead (%s)",
		samples < FEW_SAMPLES ? "only " : "", grouped(samples).text, plural(samples),
		estimate_text(parts[KMAG_TIME_USER]), estimate_text(parts[KMAG_TIME_OVERHEAD]));
}

/*
 * graph_build() has made @graph for @selection, or for one that takes the same calls. A @metric
 * of NULL weighs by the graph's counts.
 */
void graph_view_init(struct graph_view *view, const struct graph *graph,
		     const struct selection *selection, const struct metric *metric)
{
	init_marks(view, graph, selection);
	weights_of_graph(&view->weights, graph, selection, metric ?: graph->metric);
	view->is_empty = true;
	caption_init(&view->caption, graph->profile, selection_text(selection));
	view->caption.metric = view->weights.metric;
	if (graph_view_is_reweighed(view))
		vec_push(&view->caption.remarks,
			 internf("weighed by %s: %s in all", view->weights.metric->name,
				 metric_amount(view->weights.metric, view->weights.total)));
	if (graph_view_is_timed(view) && view->weights.metric != &metric_wait)
		vec_push(&view->caption.remarks, describe_samples(&graph->profile->times));
	mark_nodes(view);
	for (u32 i = 0; i < graph->edges.nr; i++)
		mark_edge(view, i);
	/*
	 * The caller of a kept path is out of reach, but the calls of its first function are wanted.
	 * So is the time of a path's outermost function, which has no caller.
	 */
	for (u32 i = 0; !selection->indirect && i < graph->nodes.nr; i++)
		if ((view->nodes[i].is_origin || graph->on_paths || graph_view_is_timed(view)) &&
		    graph->nodes.at[i].calls >= selection->min_calls)
			list_node(view, i);
}

/* @view must outlive the copy. */
void graph_view_copy(struct graph_view *copy, const struct graph_view *view)
{
	const struct graph *graph = view->graph;

	*copy = *view;
	copy->nodes = xcalloc(graph->nodes.nr, sizeof(*copy->nodes));
	copy->edges = xcalloc(graph->edges.nr, sizeof(*copy->edges));
	memcpy(copy->nodes, view->nodes, graph->nodes.nr * sizeof(*copy->nodes));
	memcpy(copy->edges, view->edges, graph->edges.nr * sizeof(*copy->edges));
	weights_copy(&copy->weights, &view->weights, graph);
	caption_copy(&copy->caption, &view->caption);
}

void graph_view_free(struct graph_view *view)
{
	free(view->nodes);
	free(view->edges);
	weights_free(&view->weights);
	caption_free(&view->caption);
	*view = (struct graph_view){};
}

/* A selection with calls can lack another weight, as when none of the calls returned. */
bool graph_view_has_weight(const struct graph_view *view)
{
	for (u32 i = 0; i < view->graph->edges.nr; i++)
		if (view->edges[i].shown && view->weights.edges[i])
			return true;
	for (u32 i = 0; i < view->graph->nodes.nr; i++)
		if (view->nodes[i].listed && view->weights.nodes[i])
			return true;
	return !graph_view_is_reweighed(view);
}

static int heaviest_first(const void *left, const void *right, void *context)
{
	const struct graph_view *view = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(view->weights.nodes[b], view->weights.nodes[a]) ?:
		       node_cmp(&view->graph->nodes.at[a], &view->graph->nodes.at[b]);
}

/* Return the listed nodes, the heaviest first. The caller frees the list. */
index_list graph_view_listed(const struct graph_view *view)
{
	index_list list = {};

	for (u32 i = 0; i < view->graph->nodes.nr; i++)
		if (view->nodes[i].listed)
			vec_push(&list, i);
	vec_sort_with(&list, heaviest_first, (void *)view);
	return list;
}

static int highest_rank_first(const void *left, const void *right, void *context)
{
	const struct graph_edge *a = *(const struct graph_edge *const *)left;
	const struct graph_edge *b = *(const struct graph_edge *const *)right;
	const struct graph_view *view = context;

	return CMP(edge_rank(view, b), edge_rank(view, a)) ?: edge_cmp(view->graph, a, b);
}

/* Return a copy of @edges, sorted by the view's ranks. The caller frees it. */
edge_list graph_view_ranked(const struct graph_view *view, const edge_list *edges)
{
	edge_list ranked = {};

	vec_for_each(edge, edges)
		vec_push(&ranked, *edge);
	vec_sort_with(&ranked, highest_rank_first, (void *)view);
	return ranked;
}

/* Is @site_edge selected, and known to have run? */
bool site_edge_is_shown(const struct graph_view *view, const struct site_edge *site_edge)
{
	return view->edges[site_edge->edge].shown && !(site_edge->kinds & EDGE_UNPROVEN) &&
	       (!view->selection->indirect || site_edge->kinds & (EDGE_INDIRECT | EDGE_STATIC));
}
