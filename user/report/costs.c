// SPDX-License-Identifier: GPL-2.0-only
#include "report/costs.h"
#include "util/intern.h"
#include "util/text.h"

static int site_edge_cmp(const void *left, const void *right, void *context)
{
	const struct graph *graph = context;
	const struct site_edge *a = left, *b = right;
	const struct graph_edge *x = &graph->edges.at[a->edge], *y = &graph->edges.at[b->edge];
	int order = node_cmp(edge_caller(graph, x), edge_caller(graph, y));

	order = order ?: node_cmp(edge_callee(graph, x), edge_callee(graph, y));
	return order ?: CMP(site_edge_position(graph, a).line, site_edge_position(graph, b).line);
}

/* Make a root for each caller, and beneath it a leaf for each callee and line. */
static void tree_of_pairs(struct call_tree *tree, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	VEC(struct site_edge) site_edges = {};
	u32 root = NONE;

	vec_for_each(site_edge, &graph->site_edges)
		if (site_edge_is_shown(view, site_edge) && !(site_edge->kinds & EDGE_HANDOFF))
			vec_push(&site_edges, *site_edge);
	vec_sort_with(&site_edges, site_edge_cmp, (void *)graph);
	vec_for_each(site_edge, &site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		struct tree_node *leaf;

		if (root == NONE || tree->nodes.at[root].node != edge_caller(graph, edge)) {
			root = tree->nodes.nr;
			vec_push(&tree->nodes, { NONE, 0, edge_caller(graph, edge) });
		}
		if (site_edge == site_edges.at ||
		    site_edge_cmp(site_edge - 1, site_edge, (void *)graph))
			vec_push(&tree->nodes, { root, 1, edge_callee(graph, edge),
						 .at = site_edge_position(graph, site_edge) });
		leaf = &tree->nodes.at[tree->nodes.nr - 1];
		leaf->own = leaf->inclusive = leaf->calls += counted_calls(site_edge);
		tree->nodes.at[root].inclusive += counted_calls(site_edge);
		tree->total += counted_calls(site_edge);
	}
	vec_free(&site_edges);
}

/*
 * Set each path's own cost. What --depth and --min-calls cut off stays with the last function
 * kept.
 */
static void take_own(struct costs *costs)
{
	bool has_periods = costs->metrics[MEASURE_AMOUNT] == &metric_period;

	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		const struct tree_node *tree_node = &costs->tree.nodes.at[i];
		u64 *self = costs->of[i].self;

		self[MEASURE_COUNT] = tree_node->inclusive;
		self[MEASURE_AMOUNT] = has_periods    ? tree_node->period :
				       tree_node->own ? tree_node->ns :
							0;
		if (tree_node->parent != NONE)
			costs->of[tree_node->parent].self[MEASURE_COUNT] -= tree_node->inclusive;
	}
}

/* Take the callees' time off each call's, also where an inlined function lies between them. */
static void deduct_times(struct costs *costs)
{
	const struct tree_node *tree_nodes = costs->tree.nodes.at;
	u64 *beneath = xcalloc(costs->tree.nodes.nr, sizeof(*beneath));

	for (u32 i = costs->tree.nodes.nr; i--;) {
		u64 *ns = &costs->of[i].self[MEASURE_AMOUNT];

		*ns -= MIN(*ns, beneath[i]);
		if (tree_nodes[i].parent != NONE)
			beneath[tree_nodes[i].parent] += MAX(tree_nodes[i].ns, beneath[i]);
	}
	free(beneath);
}

static void add_up(struct costs *costs)
{
	for (u32 i = costs->tree.nodes.nr; i--;) {
		u32 parent = costs->tree.nodes.at[i].parent;
		u64 *outer = parent == NONE ? costs->total : costs->of[parent].inclusive;

		for (int m = 0; m < MAX_MEASURES; m++) {
			costs->of[i].inclusive[m] += costs->of[i].self[m];
			outer[m] += costs->of[i].inclusive[m];
		}
	}
}

static bool knows_every_period(const struct costs *costs)
{
	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		const struct tree_node *tree_node = &costs->tree.nodes.at[i];

		if (costs->of[i].self[MEASURE_COUNT] != tree_node->own ||
		    (tree_node->own && !tree_node->period))
			return false;
	}
	return true;
}

static const char *explain_shortfall(const struct costs *costs)
{
	const struct profile *profile = costs->view->graph->profile;
	u64 all = costs->view->graph->path_nodes.nr ? profile->chained : profile->calls;
	u64 lacking = all - MIN(all, costs->total[MEASURE_COUNT]);

	if (!lacking || costs->view->caption.selection)
		return NULL;
	return internf(
		"left out %s call%s from a function to a part of itself, such as f.part.0; --raw keeps those",
		grouped(lacking).text, plural(lacking));
}

static void add_comments(struct costs *costs)
{
	const struct caption *caption = &costs->view->caption;

	vec_push(&costs->comments, caption_title(caption));
	vec_for_each(alert, &caption->alerts)
		vec_push(&costs->comments, *alert);
	vec_for_each(remark, &caption->remarks)
		vec_push(&costs->comments, *remark);
	if (!costs->view->graph->path_nodes.nr)
		vec_push(
			&costs->comments,
			"recorded as pairs: each path is one caller and one callee, so inclusive counts are partial");
	if (costs->shortfall)
		vec_push(&costs->comments, costs->shortfall);
}

/* @view must outlive @costs. */
void costs_compose(struct costs *costs, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	const struct metric *amount = metric_is_per_stack(graph->metric) ? &metric_period :
									   &metric_time;

	*costs = (struct costs){ view, .metrics = { graph->metric, amount } };
	if (graph->path_nodes.nr)
		tree_compose(&costs->tree, view);
	else
		tree_of_pairs(&costs->tree, view);
	costs->of = xcalloc(costs->tree.nodes.nr, sizeof(*costs->of));
	take_own(costs);
	if (amount->includes_callees)
		deduct_times(costs);
	add_up(costs);
	costs->nr_measures = 1 + (costs->total[MEASURE_AMOUNT] &&
				  (amount != &metric_period || knows_every_period(costs)));
	costs->shortfall = explain_shortfall(costs);
	add_comments(costs);
}

void costs_free(struct costs *costs)
{
	tree_free(&costs->tree);
	vec_free(&costs->comments);
	free(costs->of);
}
