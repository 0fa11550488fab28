// SPDX-License-Identifier: GPL-2.0-only
/* The whole graph as one JSON object; docs/outputs.md has the keys. */
#include "render/export/exporters.h"
#include "render/export/table-json.h"

struct graph_writer {
	struct json_writer json;
	const struct costs *costs;
	const struct graph *graph;
	index_list nodes; /* in the order of the output */
	u32 *number; /* each node's index in @nodes */
};

static int by_name(const void *left, const void *right, void *nodes)
{
	return node_cmp((struct node *)nodes + *(const u32 *)left,
			(struct node *)nodes + *(const u32 *)right);
}

static bool is_exported(const struct graph_view *view, const struct graph_edge *edge)
{
	return edge_marks(view, edge)->shown && !(edge->kinds & EDGE_UNPROVEN);
}

/* The selected functions, and those that an edge or a path names. */
static void number_nodes(struct graph_writer *w)
{
	const struct graph *graph = w->graph;
	bool *named = xcalloc(graph->nodes.nr, sizeof(*named));

	vec_for_each(edge, &graph->edges)
		if (is_exported(w->costs->view, edge))
			named[edge->from] = named[edge->to] = true;
	vec_for_each(tree_node, &w->costs->tree.nodes)
		named[tree_node->node - graph->nodes.at] = true;
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (named[i] || w->costs->view->nodes[i].listed)
			vec_push(&w->nodes, i);
	vec_sort_with(&w->nodes, by_name, graph->nodes.at);
	for (u32 i = 0; i < w->nodes.nr; i++)
		w->number[w->nodes.at[i]] = i;
	free(named);
}

/* A weight other than the counts has a key of its own, which is its column in a table. */
static void put_weight(struct graph_writer *w, u64 weight)
{
	if (graph_view_is_reweighed(w->costs->view))
		json_number(&w->json, w->costs->view->weights.metric->column, weight);
}

static void put_function(struct graph_writer *w, const struct node *node)
{
	json_open(&w->json, NULL, '{');
	json_text(&w->json, "name", node->name);
	json_text(&w->json, "module", node->module);
	json_text(&w->json, "file", node->defined.file);
	json_number(&w->json, "line", node->defined.line);
	json_number(&w->json, "calls", node->calls);
	put_weight(w, node_weight(w->costs->view, node));
	json_flag(&w->json, "selected", node_marks(w->costs->view, node)->selected);
	json_close(&w->json, '}');
}

static void put_edge(struct graph_writer *w, const struct graph_edge *edge)
{
	json_open(&w->json, NULL, '{');
	json_number(&w->json, "caller", w->number[edge->from]);
	json_number(&w->json, "callee", w->number[edge->to]);
	json_number(&w->json, "calls", edge->calls);
	put_weight(w, edge_weight(w->costs->view, edge));
	json_number(&w->json, "handoffs", edge->handoffs);
	json_text(&w->json, "kind", kinds_text(edge->kinds));
	json_text(&w->json, "context", contexts_text(edge->contexts));
	json_close(&w->json, '}');
}

static void put_path(struct graph_writer *w, const struct tree_node *tree_node,
		     const struct cost *cost)
{
	json_open(&w->json, NULL, '{');
	if (tree_node->parent == NONE)
		json_text(&w->json, "parent", NULL);
	else
		json_number(&w->json, "parent", tree_node->parent);
	json_number(&w->json, "function", w->number[tree_node->node - w->graph->nodes.at]);
	json_number(&w->json, "calls", cost->self[MEASURE_COUNT]);
	json_number(&w->json, "inclusive", cost->inclusive[MEASURE_COUNT]);
	if (w->costs->nr_measures > MEASURE_AMOUNT)
		json_number(&w->json, w->costs->metrics[MEASURE_AMOUNT]->is_time ? "ns" : "period",
			    cost->self[MEASURE_AMOUNT]);
	if (tree_node->handoffs)
		json_number(&w->json, "handoffs", tree_node->handoffs);
	json_close(&w->json, '}');
}

void render_graph_json(FILE *out, const struct costs *costs)
{
	const struct graph *graph = costs->view->graph;
	struct graph_writer w = {
		{ out }, costs, graph, .number = xcalloc(graph->nodes.nr, sizeof(u32))
	};

	number_nodes(&w);
	json_open(&w.json, NULL, '{');
	json_caption(&w.json, &costs->view->caption, true);
	json_open(&w.json, "functions", '[');
	vec_for_each(id, &w.nodes)
		put_function(&w, &graph->nodes.at[*id]);
	json_close(&w.json, ']');
	json_open(&w.json, "edges", '[');
	vec_for_each(id, &w.nodes)
		vec_for_each(edge, &graph->nodes.at[*id].out)
			if (is_exported(costs->view, *edge))
				put_edge(&w, *edge);
	json_close(&w.json, ']');
	json_open(&w.json, "paths", '[');
	for (u32 i = 0; graph->path_nodes.nr && i < costs->tree.nodes.nr; i++)
		put_path(&w, &costs->tree.nodes.at[i], &costs->of[i]);
	json_close(&w.json, ']');
	json_close(&w.json, '}');
	fputc('\n', out);

	vec_free(&w.nodes);
	free(w.number);
}
