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

/* What --depth and --min-calls cut off stays with the last function kept. */
static void take_measure(struct costs *costs, enum measure measure, const u64 *inclusive)
{
	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		u32 parent = costs->tree.nodes.at[i].parent;

		costs->of[i].self[measure] = costs->of[i].inclusive[measure] = inclusive[i];
		if (parent == NONE)
			costs->total[measure] += inclusive[i];
		else
			costs->of[parent].self[measure] -= inclusive[i];
	}
}

static void measure_pairs(struct costs *costs)
{
	__autofree u64 *inclusive = NULL;

	tree_of_pairs(&costs->tree, costs->view);
	costs->of = xcalloc(costs->tree.nodes.nr, sizeof(*costs->of));
	inclusive = xcalloc(costs->tree.nodes.nr, sizeof(*inclusive));
	for (u32 i = 0; i < costs->tree.nodes.nr; i++)
		inclusive[i] = costs->tree.nodes.at[i].inclusive;
	take_measure(costs, MEASURE_COUNT, inclusive);
}

static void measure_paths(struct costs *costs)
{
	tree_compose(&costs->tree, costs->view);
	costs->of = xcalloc(costs->tree.nodes.nr, sizeof(*costs->of));
	for (int m = 0; m < MAX_MEASURES; m++) {
		__autofree u64 *inclusive =
			tree_weigh(&costs->tree, costs->view, costs->metrics[m]);

		take_measure(costs, m, inclusive);
	}
}

static bool knows_every_period(const struct profile *profile)
{
	for_each_chain_count(count, profile)
		if (count->calls && !count->period)
			return false;
	return true;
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
	if (graph_view_is_reweighed(view)) {
		costs->chosen = MEASURE_AMOUNT;
		costs->metrics[MEASURE_AMOUNT] = view->weights.metric;
	}
	(graph->path_nodes.nr ? measure_paths : measure_pairs)(costs);
	costs->nr_measures =
		1 + (costs->chosen == MEASURE_AMOUNT ||
		     (costs->total[MEASURE_AMOUNT] &&
		      (amount != &metric_period || knows_every_period(graph->profile))));
	costs->shortfall = caption_shortfall(&view->caption, costs->total[MEASURE_COUNT],
					     graph->path_nodes.nr ? graph->profile->chained :
								    graph->profile->calls);
	add_comments(costs);
}

void costs_free(struct costs *costs)
{
	tree_free(&costs->tree);
	vec_free(&costs->comments);
	free(costs->of);
}
