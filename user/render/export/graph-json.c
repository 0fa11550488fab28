// SPDX-License-Identifier: GPL-2.0-only
/* The whole graph as one JSON object; docs/exporting.md has the keys. */
#include "graph/view.h"
#include "render/export/exporters.h"
#include "render/json.h"

struct writer {
	struct emitter e;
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

static bool is_exported(const struct link *link)
{
	return link->shown && !(link->kinds & ARC_UNPROVEN);
}

/* The selected functions, and those that an edge or a path names. */
static void number_nodes(struct writer *w)
{
	const struct graph *graph = w->graph;
	bool *named = xcalloc(graph->nodes.nr, sizeof(*named));

	vec_for_each(link, &graph->links)
		if (is_exported(link))
			named[link->from] = named[link->to] = true;
	vec_for_each(branch, &w->costs->tree.branches)
		named[branch->node - graph->nodes.at] = true;
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (named[i] || graph->nodes.at[i].listed)
			vec_push(&w->nodes, i);
	vec_sort_with(&w->nodes, by_name, graph->nodes.at);
	for (u32 i = 0; i < w->nodes.nr; i++)
		w->number[w->nodes.at[i]] = i;
	free(named);
}

static void put_heading(struct writer *w)
{
	const struct profile *profile = w->graph->profile;

	emit_text(&w->e, "kernel", profile_kernel(profile)->release);
	emit_text(&w->e, "unit", profile->event ? "samples" : "calls");
	emit_text(&w->e, "event", profile->event);
	emit_text(&w->e, "scope", profile->scope);
	emit_text(&w->e, "selection", w->graph->selection);
	emit_number(&w->e, "duration_ns", profile->duration_ns);
	emit_number(&w->e, "calls", profile_total(profile));
	emit_number(&w->e, "dropped", profile->dropped);
	emit_texts(&w->e, "hooked", &profile->hooked);
	emit_texts(&w->e, "warnings", &w->graph->alerts);
	emit_texts(&w->e, "remarks", &w->graph->remarks);
}

static void put_function(struct writer *w, const struct node *node)
{
	emit_open(&w->e, NULL, '{');
	emit_text(&w->e, "name", node->name);
	emit_text(&w->e, "module", node->module);
	emit_text(&w->e, "file", node->defined.file);
	emit_number(&w->e, "line", node->defined.line);
	emit_number(&w->e, "calls", node->calls);
	emit_flag(&w->e, "selected", node->selected);
	emit_close(&w->e, '}');
}

static void put_edge(struct writer *w, const struct link *link)
{
	emit_open(&w->e, NULL, '{');
	emit_number(&w->e, "caller", w->number[link->from]);
	emit_number(&w->e, "callee", w->number[link->to]);
	emit_number(&w->e, "calls", link->calls);
	emit_number(&w->e, "handoffs", link->handoffs);
	emit_text(&w->e, "kind", kinds_text(link->kinds));
	emit_text(&w->e, "context", contexts_text(link->contexts));
	emit_close(&w->e, '}');
}

static void put_path(struct writer *w, const struct branch *branch, const struct cost *cost)
{
	emit_open(&w->e, NULL, '{');
	if (branch->parent == NONE)
		emit_text(&w->e, "parent", NULL);
	else
		emit_number(&w->e, "parent", branch->parent);
	emit_number(&w->e, "function", w->number[branch->node - w->graph->nodes.at]);
	emit_number(&w->e, "calls", cost->self[MEASURE_COUNT]);
	emit_number(&w->e, "inclusive", cost->inclusive[MEASURE_COUNT]);
	if (w->costs->nr_measures > MEASURE_AMOUNT)
		emit_number(&w->e, w->graph->profile->event ? "period" : "ns",
			    cost->self[MEASURE_AMOUNT]);
	if (branch->handoffs)
		emit_number(&w->e, "handoffs", branch->handoffs);
	emit_close(&w->e, '}');
}

void render_graph_json(FILE *out, const struct costs *costs)
{
	const struct graph *graph = costs->graph;
	struct writer w = { { out }, costs, graph, .number = xcalloc(graph->nodes.nr, sizeof(u32)) };

	number_nodes(&w);
	emit_open(&w.e, NULL, '{');
	put_heading(&w);
	emit_open(&w.e, "functions", '[');
	vec_for_each(id, &w.nodes)
		put_function(&w, &graph->nodes.at[*id]);
	emit_close(&w.e, ']');
	emit_open(&w.e, "edges", '[');
	vec_for_each(id, &w.nodes)
		vec_for_each(link, &graph->nodes.at[*id].out)
			if (is_exported(*link))
				put_edge(&w, *link);
	emit_close(&w.e, ']');
	emit_open(&w.e, "paths", '[');
	for (u32 i = 0; graph->steps.nr && i < costs->tree.branches.nr; i++)
		put_path(&w, &costs->tree.branches.at[i], &costs->of[i]);
	emit_close(&w.e, ']');
	emit_close(&w.e, '}');
	fputc('\n', out);

	vec_free(&w.nodes);
	free(w.number);
}
