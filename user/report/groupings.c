// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/view-sums.h"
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

/* An unhooked or inlined function has no count, but gets a row if it leads to selected calls. */
static bool is_listed_uncounted(const struct graph_view *view, const struct node *node)
{
	const struct node_marks *marks = node_marks(view, node);

	if (!marks->selected || marks->hidden || node->calls)
		return false;
	if (node->host == NONE)
		return marks->is_origin && node->inclusive;
	return node->in.nr && (edge_marks(view, node->in.at[0])->passes || node->inclusive);
}

static void by_function(struct table *table, const struct graph_view *view)
{
	vec_for_each(node, &view->graph->nodes)
		if (node_marks(view, node)->listed || is_listed_uncounted(view, node))
			vec_push(&table->rows,
				 { { node->calls },
				   { nonzero_cell(node->calls), text_cell(node->name),
				     text_cell(node->defined.file),
				     nonzero_cell(node->defined.line), text_cell(node->module),
				     host_of(view->graph, node), nonzero_cell(node->inclusive) } });
}

static struct row *add_calls(struct row *row, u64 calls)
{
	row->rank[0] += calls;
	row->cells[0] = nonzero_cell(row->rank[0]);
	return row;
}

/* Add @calls to the row of @key, and return the row. In a new row, only the first cell is set. */
static struct row *add_to(struct table *table, struct keymap *rows, struct key key, u64 calls)
{
	u32 id = keymap_add(rows, key);

	if (id == table->rows.nr)
		vec_push(&table->rows, {});
	return add_calls(&table->rows.at[id], calls);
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
static void by_edge(struct table *table, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	struct keymap rows = {};

	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		const struct node *from = edge_caller(graph, edge), *to = edge_callee(graph, edge);
		struct cell *cells;

		if (!site_edge_is_shown(view, site_edge))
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

/* With --indirect, the targets of a site stay together, and the busiest site comes first. */
static void by_site(struct table *table, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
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

		if (!site_edge_is_shown(view, site_edge) || site_edge->site == NONE)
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

		row->rank[0] = view->selection->indirect ? row->rank[1] : calls;
		row->rank[1] = calls;
		row->group = view->selection->indirect ? row->cells[5].text : NULL;
	}
	keymap_free(&rows);
	free(totals);
}

/* A row for each group of functions, with their calls and their number. */
static void by_node_group(struct table *table, const struct graph_view *view,
			  node_group_fn *name_of)
{
	const struct graph *graph = view->graph;
	__autofree u32 *group_of = xcalloc(graph->nodes.nr, sizeof(*group_of));
	__cleanup(keymap_free) struct keymap rows = {};
	__autofree u64 *calls = NULL;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const char *name = name_of(&graph->nodes.at[i]);
		struct row *row;

		group_of[i] = NONE;
		if (!view->nodes[i].listed)
			continue;
		row = add_to(table, &rows, KEY(KEY_PTR(name)), 0);
		row->cells[1] = text_cell(name);
		row->cells[2] = number_cell(row->cells[2].number + 1);
		group_of[i] = row - table->rows.at;
	}
	calls = graph_view_sum_groups(view, group_of, table->rows.nr);
	for (u32 i = 0; i < table->rows.nr; i++)
		add_calls(&table->rows.at[i], calls[i]);
}

static const struct column file_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "file" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_file(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_file);
}

static const struct column dir_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "dir" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_dir(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_dir);
}

static const struct column module_columns[] = {
	{ "calls", COLUMN_COUNT },
	{ "module" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_module(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_module);
}

/* A row for each CPU or each context. */
static void by_cpu_context(struct table *table, const struct graph_view *view,
			   struct cell (*cell_of)(const struct cpu_context_count *count))
{
	__autofree cpu_context_counts counts = graph_view_count_cpu_contexts(view);
	__cleanup(keymap_free) struct keymap rows = {};

	vec_for_each(count, &counts) {
		struct cell cell = cell_of(count);

		add_to(table, &rows, KEY(KEY_PTR(cell.text), cell.number), count->calls)->cells[1] =
			cell;
	}
}

static const struct column context_columns[] = { { "calls", COLUMN_COUNT }, { "context" }, {} };

static struct cell context_of(const struct cpu_context_count *count)
{
	return text_cell(kmag_context_name(count->context));
}

static void by_context(struct table *table, const struct graph_view *view)
{
	by_cpu_context(table, view, context_of);
}

static const struct column cpu_columns[] = { { "calls", COLUMN_COUNT },
					     { "cpu", COLUMN_NUMBER },
					     {} };

static struct cell cpu_of(const struct cpu_context_count *count)
{
	return number_cell(count->cpu);
}

static void by_cpu(struct table *table, const struct graph_view *view)
{
	by_cpu_context(table, view, cpu_of);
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

/* The caller frees the table's rows. */
void report_build(struct table *table, const struct graph_view *view,
		  const struct grouping *grouping)
{
	*table = (struct table){ .columns = grouping->columns };
	grouping->add_rows(table, view);
	table_sort(table);
}
