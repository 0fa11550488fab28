// SPDX-License-Identifier: GPL-2.0-only
/* The whole graph as one JSON object; docs/outputs.md has the keys. */
#include "graph/view.h"
#include "render/export/exporters.h"
#include "render/json.h"

struct graph_writer {
	struct json_writer e;
	const struct costs *costs;
	const struct graph *graph;
	index_list nodes; /* in the order of the output */
	u32 *number; /* of each node in there */
};

static int by_name(const void *left, const void *right, void *nodes)
{
	return node_cmp((struct node *)nodes + *(const u32 *)left,
			(struct node *)nodes + *(const u32 *)right);
}

static bool is_exported(const struct graph_edge *edge)
{
	return edge->shown && !(edge->kinds & EDGE_UNPROVEN);
}

/* The selected functions, and those that an edge or a path names. */
static void number_nodes(struct graph_writer *w)
{
	const struct graph *graph = w->graph;
	bool *named = xcalloc(graph->nodes.nr, sizeof(*named));

	vec_for_each(edge, &graph->edges)
		if (is_exported(edge))
			named[edge->from] = named[edge->to] = true;
	vec_for_each(tree_node, &w->costs->tree.tree_nodes)
		named[tree_node->node - graph->nodes.at] = true;
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (named[i] || graph->nodes.at[i].listed)
			vec_push(&w->nodes, i);
	vec_sort_with(&w->nodes, by_name, graph->nodes.at);
	for (u32 i = 0; i < w->nodes.nr; i++)
		w->number[w->nodes.at[i]] = i;
	free(named);
}

static void put_heading(struct graph_writer *w)
{
	const struct profile *profile = w->graph->profile;

	json_text(&w->e, "kernel", profile_kernel(profile)->release);
	json_text(&w->e, "unit", profile->event ? "samples" : "calls");
	json_text(&w->e, "event", profile->event);
	json_text(&w->e, "scope", profile->scope);
	json_text(&w->e, "selection", w->graph->selection);
	json_number(&w->e, "duration_ns", profile->duration_ns);
	json_number(&w->e, "calls", profile_total(profile));
	json_number(&w->e, "dropped", profile->dropped);
	json_texts(&w->e, "hooked", &profile->hooked);
	json_texts(&w->e, "warnings", &w->graph->alerts);
	json_texts(&w->e, "remarks", &w->graph->remarks);
}

static void put_function(struct graph_writer *w, const struct node *node)
{
	json_open(&w->e, NULL, '{');
	json_text(&w->e, "name", node->name);
	json_text(&w->e, "module", node->module);
	json_text(&w->e, "file", node->defined.file);
	json_number(&w->e, "line", node->defined.line);
	json_number(&w->e, "calls", node->calls);
	json_flag(&w->e, "selected", node->selected);
	json_close(&w->e, '}');
}

static void put_edge(struct graph_writer *w, const struct graph_edge *edge)
{
	json_open(&w->e, NULL, '{');
	json_number(&w->e, "caller", w->number[edge->from]);
	json_number(&w->e, "callee", w->number[edge->to]);
	json_number(&w->e, "calls", edge->calls);
	json_number(&w->e, "handoffs", edge->handoffs);
	json_text(&w->e, "kind", kinds_text(edge->kinds));
	json_text(&w->e, "context", contexts_text(edge->contexts));
	json_close(&w->e, '}');
}

static void put_path(struct graph_writer *w, const struct tree_node *tree_node,
		     const struct cost *cost)
{
	json_open(&w->e, NULL, '{');
	if (tree_node->parent == NONE)
		json_text(&w->e, "parent", NULL);
	else
		json_number(&w->e, "parent", tree_node->parent);
	json_number(&w->e, "function", w->number[tree_node->node - w->graph->nodes.at]);
	json_number(&w->e, "calls", cost->self[MEASURE_COUNT]);
	json_number(&w->e, "inclusive", cost->inclusive[MEASURE_COUNT]);
	if (w->costs->nr_measures > MEASURE_AMOUNT)
		json_number(&w->e, w->graph->profile->event ? "period" : "ns",
			    cost->self[MEASURE_AMOUNT]);
	if (tree_node->handoffs)
		json_number(&w->e, "handoffs", tree_node->handoffs);
	json_close(&w->e, '}');
}

void render_graph_json(FILE *out, const struct costs *costs)
{
	const struct graph *graph = costs->graph;
	struct graph_writer w = {
		{ out }, costs, graph, .number = xcalloc(graph->nodes.nr, sizeof(u32))
	};

	number_nodes(&w);
	json_open(&w.e, NULL, '{');
	put_heading(&w);
	json_open(&w.e, "functions", '[');
	vec_for_each(id, &w.nodes)
		put_function(&w, &graph->nodes.at[*id]);
	json_close(&w.e, ']');
	json_open(&w.e, "edges", '[');
	vec_for_each(id, &w.nodes)
		vec_for_each(edge, &graph->nodes.at[*id].out)
			if (is_exported(*edge))
				put_edge(&w, *edge);
	json_close(&w.e, ']');
	json_open(&w.e, "paths", '[');
	for (u32 i = 0; graph->path_nodes.nr && i < costs->tree.tree_nodes.nr; i++)
		put_path(&w, &costs->tree.tree_nodes.at[i], &costs->of[i]);
	json_close(&w.e, ']');
	json_close(&w.e, '}');
	fputc('\n', out);

	vec_free(&w.nodes);
	free(w.number);
}
