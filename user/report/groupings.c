// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/view.h"
#include "report/groupings.h"
#include "util/intern.h"
#include "util/text.h"

static struct cell host_of(const struct graph *graph, const struct node *node)
{
	return text_cell(node->host == NONE ? NULL : graph->nodes.at[node->host].name);
}

static const struct column function_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "function" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{ "module" },
	{ "inlined_in" },
	{ "inclusive", COLUMN_COUNT },
	{},
};

/* A function that was not counted is known by what it leads to. */
static bool is_listed_uncounted(const struct node *node)
{
	return node->selected && !node->hidden && !node->calls &&
	       (node->host == NONE ? node->is_origin && node->inclusive :
				     node->in.nr && (node->in.at[0]->passes || node->inclusive));
}

static void by_function(struct table *table, const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (node->listed || is_listed_uncounted(node))
			vec_push(&table->rows,
				 { { node->calls },
				   { nonzero_cell(node->calls), text_cell(node->name),
				     text_cell(node->defined.file),
				     nonzero_cell(node->defined.line), text_cell(node->module),
				     host_of(graph, node), nonzero_cell(node->inclusive) } });
}

/* Add @calls to the row of @key, and return it. A new row has only that cell. */
static struct row *add_to(struct table *table, struct keymap *rows, struct key key, u64 calls)
{
	u32 id = keymap_add(rows, key);
	struct row *row;

	if (id == table->rows.nr)
		vec_push(&table->rows, {});
	row = &table->rows.at[id];
	row->rank[0] += calls;
	row->cells[0] = nonzero_cell(row->rank[0]);
	return row;
}

static const struct column edge_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "caller" },
	{ "callee" },
	{ "kind" },
	{ "context" },
	{ "caller_file" },
	{ "callee_file" },
	{ "inlined_in" },
	{ "handoffs", COLUMN_COUNT },
	{},
};

/* Uncertain calls have a row of their own, so that they cast no doubt on the rest. */
static void by_edge(struct table *table, const struct graph *graph)
{
	struct keymap rows = {};

	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		const struct node *from = edge_caller(graph, edge), *to = edge_callee(graph, edge);
		struct cell *cells;

		if (!site_edge_is_reported(graph, site_edge))
			continue;
		cells = add_to(table, &rows,
			       KEY(site_edge->edge,
				   site_edge->kinds & (EDGE_UNCERTAIN | EDGE_HANDOFF)),
			       counted_calls(site_edge))
				->cells;
		cells[1] = text_cell(from->name);
		cells[2] = text_cell(to->name);
		cells[3].number |= site_edge->kinds;
		cells[4].number |= BIT(site_edge->context);
		cells[5] = text_cell(from->defined.file);
		cells[6] = text_cell(to->defined.file);
		cells[7] = host_of(graph, to->host == NONE ? from : to);
		if (site_edge->kinds & EDGE_HANDOFF)
			cells[8] = number_cell(edge->handoffs);
	}
	vec_for_each(row, &table->rows) {
		row->cells[3] = text_cell(kinds_text(row->cells[3].number));
		row->cells[4] = text_cell(contexts_text(row->cells[4].number));
	}
	keymap_free(&rows);
}

static const struct column site_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "caller" },
	{ "callee" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{ "site" },
	{ "kind" },
	{ "share", COLUMN_PERCENT },
	{},
};

/* A site's targets stay together, under the busiest site first. */
static void by_site(struct table *table, const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	u64 *totals = xcalloc(profile->sites.nr, sizeof(*totals));
	struct keymap rows = {};

	vec_for_each(site_edge, &graph->site_edges)
		if (site_edge->site != NONE)
			totals[site_edge->site] += counted_calls(site_edge);
	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		const struct site *site;
		struct position at = site_edge_position(graph, site_edge);
		struct row *row;

		if (!site_edge_is_reported(graph, site_edge) || site_edge->site == NONE)
			continue;
		site = &profile->sites.at[site_edge->site];
		row = add_to(table, &rows, KEY(site_edge->site, site_edge->edge, site_edge->kinds),
			     counted_calls(site_edge));
		row->cells[1] = text_cell(edge_caller(graph, edge)->name);
		row->cells[2] = text_cell(edge_callee(graph, edge)->name);
		row->cells[3] = text_cell(at.file);
		row->cells[4] = nonzero_cell(at.line);
		row->cells[5] = text_cell(internf(
			"%s+0x%x", profile->functions.at[site->function].name, site->offset));
		row->cells[6] = text_cell(kinds_text(site_edge->kinds));
		if (row->cells[0].known && site_edge->kinds & (EDGE_INDIRECT | EDGE_STATIC))
			row->cells[7] = number_cell(llround(1000.0 * (double)row->rank[0] /
							    (double)totals[site_edge->site]));
		row->rank[1] = totals[site_edge->site];
	}
	vec_for_each(row, &table->rows) {
		u64 calls = row->rank[0];

		row->rank[0] = graph->indirect ? row->rank[1] : calls;
		row->rank[1] = calls;
		row->group = graph->indirect ? row->cells[5].text : NULL;
	}
	keymap_free(&rows);
	free(totals);
}

static void by_node_text(struct table *table, const struct graph *graph,
			 const char *(*text_of)(const struct node *))
{
	struct keymap rows = {};

	vec_for_each(node, &graph->nodes) {
		const char *group = text_of(node);
		struct row *row;

		if (!node->listed)
			continue;
		row = add_to(table, &rows, KEY(KEY_PTR(group)), node->calls);
		row->cells[1] = text_cell(group);
		row->cells[2] = number_cell(row->cells[2].number + 1);
	}
	keymap_free(&rows);
}

static const struct column file_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "file" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_file(struct table *table, const struct graph *graph)
{
	by_node_text(table, graph, node_file);
}

static const struct column dir_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "dir" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_dir(struct table *table, const struct graph *graph)
{
	by_node_text(table, graph, node_dir);
}

static const struct column module_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "module" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_module(struct table *table, const struct graph *graph)
{
	by_node_text(table, graph, node_module);
}

static void by_edge_cell(struct table *table, const struct graph *graph,
			 struct cell (*cell_of)(const struct site_edge *))
{
	struct keymap rows = {};

	vec_for_each(site_edge, &graph->site_edges) {
		struct cell cell;

		if (!counted_calls(site_edge) ||
		    !edge_callee(graph, &graph->edges.at[site_edge->edge])->listed)
			continue;
		cell = cell_of(site_edge);
		add_to(table, &rows, KEY(KEY_PTR(cell.text), cell.number), site_edge->calls)
			->cells[1] = cell;
	}
	keymap_free(&rows);
}

static const struct column context_columns[] = { { "calls", COLUMN_COUNT }, { "context" }, {} };

static struct cell context_of(const struct site_edge *site_edge)
{
	return text_cell(kmag_context_name(site_edge->context));
}

static void by_context(struct table *table, const struct graph *graph)
{
	by_edge_cell(table, graph, context_of);
}

static const struct column cpu_columns[] = { { "calls", COLUMN_COUNT },
					     { "cpu", COLUMN_NUMBER },
					     {} };

static struct cell cpu_of(const struct site_edge *site_edge)
{
	return number_cell(site_edge->cpu);
}

static void by_cpu(struct table *table, const struct graph *graph)
{
	by_edge_cell(table, graph, cpu_of);
}

const struct grouping groupings[] = {
	{ "function", false, function_columns, by_function },
	{ "edge", false, edge_columns, by_edge },
	{ "site", false, site_columns, by_site },
	{ "file", true, file_columns, by_file },
	{ "dir", true, dir_columns, by_dir },
	{ "module", false, module_columns, by_module },
	{ "context", false, context_columns, by_context },
	{ "cpu", false, cpu_columns, by_cpu },
	{},
};

static int row_cmp(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = CMP(b->rank[0], a->rank[0])		    ?:
			    strcmp_null(a->group, b->group) ?:
							      CMP(b->rank[1], a->rank[1]);

	for (int i = 0; i < MAX_COLUMNS && !order; i++)
		order = strcmp_null(a->cells[i].text, b->cells[i].text) ?:
				CMP(a->cells[i].number, b->cells[i].number);
	return order;
}

/* The caller frees the table's rows. */
void report_build(struct table *table, const struct graph *graph, const struct grouping *grouping)
{
	*table = (struct table){ .columns = grouping->columns };
	grouping->add_rows(table, graph);
	vec_sort(&table->rows, row_cmp);
}
