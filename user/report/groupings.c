// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/view-sums.h"
#include "report/groupings.h"
#include "util/intern.h"
#include "util/text.h"

/* clang-format off */
#define WEIGHT_COLUMN { "calls", COLUMN_COUNT, COLUMN_WEIGHT }
#define COUNT_COLUMN { "calls", COLUMN_COUNT, COLUMN_BESIDE_WEIGHT }
/* clang-format on */

static struct cell host_of(const struct graph *graph, const struct node *node)
{
	return text_cell(node->host == NONE ? NULL : graph->nodes.at[node->host].name);
}

static const struct column function_columns[] = {
	WEIGHT_COLUMN,
	{ "function" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{ "module" },
	{ "inlined_in" },
	{ "inclusive", COLUMN_COUNT, COLUMN_WEIGHT },
	{ "self", COLUMN_COUNT, COLUMN_WEIGHT },
	COUNT_COLUMN,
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

/* Return for each node the samples or the time that lie in it, and in none of its callees. */
static u64 *self_weights(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	u64 *self = xcalloc(graph->nodes.nr, sizeof(*self));

	/* With --above, what lies beneath a named function has become its own. */
	if (!metric_is_per_stack(view->weights.metric) || view->selection->above.nr)
		return self;
	for (u32 i = 0; i < graph->path_nodes.nr; i++)
		if (graph->path_nodes.at[i].kept)
			self[graph->path_nodes.at[i].node] += view->weights.paths.own[i];
	return self;
}

static void by_function(struct table *table, const struct graph_view *view)
{
	__autofree u64 *self = self_weights(view);

	vec_for_each(node, &view->graph->nodes) {
		bool listed = node_marks(view, node)->listed;
		u64 weight = listed ? node_weight(view, node) : 0;
		u64 inclusive = node->inclusive;

		/* A time includes the callees', and is not shown twice. */
		if (graph_view_is_reweighed(view))
			inclusive = listed ? 0 : node_weight(view, node);
		if (listed || is_listed_uncounted(view, node))
			vec_push(&table->rows,
				 { { weight, node->calls },
				   { nonzero_cell(weight), text_cell(node->name),
				     text_cell(node->defined.file),
				     nonzero_cell(node->defined.line), text_cell(node->module),
				     host_of(view->graph, node), nonzero_cell(inclusive),
				     nonzero_cell(self[node - view->graph->nodes.at]),
				     nonzero_cell(node->calls) } });
	}
}

static struct row *add_weight(struct row *row, u64 weight)
{
	row->rank[0] += weight;
	row->cells[0] = nonzero_cell(row->rank[0]);
	return row;
}

/* Return the index of the row of @key. A new row is empty. */
static u32 row_of(struct table *table, struct keymap *rows, struct key key)
{
	u32 id = keymap_add(rows, key);

	if (id == table->rows.nr)
		vec_push(&table->rows, {});
	return id;
}

/* Frees @weights, which has one for each row. */
static void set_weights(struct table *table, u64 *weights)
{
	for (u32 i = 0; i < table->rows.nr; i++)
		add_weight(&table->rows.at[i], weights[i]);
	free(weights);
}

/* Samples do not add up over site edges, so a weighed table of samples has no count beside it. */
static void add_calls(struct cell *cell, const struct graph *graph,
		      const struct site_edge *site_edge)
{
	if (!metric_is_per_stack(graph->metric))
		*cell = nonzero_cell(cell->number + counted_calls(site_edge));
}

static const struct column edge_columns[] = {
	WEIGHT_COLUMN,
	{ "caller" },
	{ "callee" },
	{ "kind" },
	{ "context" },
	{ "caller_file" },
	{ "callee_file" },
	{ "inlined_in" },
	{ "handoffs", COLUMN_COUNT },
	COUNT_COLUMN,
	{},
};

/* Uncertain calls have a row of their own, so that they cast no doubt on the rest. */
static void by_edge(struct table *table, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	u32 apart = EDGE_UNCERTAIN | EDGE_HANDOFF;
	__cleanup(keymap_free) struct keymap rows = {};
	__autofree index_list row_ids = {};

	vec_for_each(site_edge, &graph->site_edges) {
		const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
		const struct node *from = edge_caller(graph, edge), *to = edge_callee(graph, edge);
		struct key key = KEY(site_edge->edge, site_edge->kinds & apart);
		u32 id = site_edge_is_shown(view, site_edge) ? row_of(table, &rows, key) : NONE;
		struct cell *cells;

		vec_push(&row_ids, id);
		if (id == NONE)
			continue;
		cells = table->rows.at[id].cells;
		cells[1] = text_cell(from->name);
		cells[2] = text_cell(to->name);
		cells[3].number |= site_edge->kinds;
		cells[4].number |= BIT(site_edge->context);
		cells[5] = text_cell(from->defined.file);
		cells[6] = text_cell(to->defined.file);
		cells[7] = host_of(graph, to->host == NONE ? from : to);
		if (site_edge->kinds & EDGE_HANDOFF)
			cells[8] = number_cell(edge->handoffs);
		add_calls(&cells[9], graph, site_edge);
	}
	set_weights(table, graph_view_sum_site_edges(view, row_ids.at, table->rows.nr));
	vec_for_each(row, &table->rows) {
		row->cells[3] = text_cell(kinds_text(row->cells[3].number));
		row->cells[4] = text_cell(contexts_text(row->cells[4].number));
	}
}

static const struct column site_columns[] = {
	WEIGHT_COLUMN,
	{ "caller" },
	{ "callee" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{ "site" },
	{ "kind" },
	{ "share", COLUMN_PERCENT },
	COUNT_COLUMN,
	{},
};

static void describe_site(struct cell *cells, const struct graph *graph,
			  const struct site_edge *site_edge)
{
	const struct graph_edge *edge = &graph->edges.at[site_edge->edge];
	const struct site *site = &graph->profile->sites.at[site_edge->site];
	const char *symbol = graph->profile->functions.at[site->function].name;
	struct position at = site_edge_position(graph, site_edge);

	cells[1] = function_cell(edge_caller(graph, edge));
	cells[2] = function_cell(edge_callee(graph, edge));
	cells[3] = text_cell(at.file);
	cells[4] = nonzero_cell(at.line);
	cells[5] = text_cell(site->offset ? internf("%s+0x%x", symbol, site->offset) : symbol);
	cells[6] = text_cell(kinds_text(site_edge->kinds));
}

/* With --indirect, the targets of a site stay together, and the heaviest site comes first. */
static void rank_by_site(struct row *row, const struct graph_view *view,
			 const struct site_edge *site_edge, u64 site_weight)
{
	u64 weight = row->cells[0].number;

	if (weight && site_edge->kinds & (EDGE_INDIRECT | EDGE_STATIC))
		row->cells[7] = number_cell(llround(1000.0 * (double)weight / (double)site_weight));
	row->rank[0] = view->selection->indirect ? site_weight : weight;
	row->rank[1] = weight;
	row->group = view->selection->indirect ? row->cells[5].text : NULL;
}

static void by_site(struct table *table, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	__cleanup(keymap_free) struct keymap rows = {};
	__autofree index_list row_ids = {};
	__autofree index_list sites = {};
	__autofree u64 *of_sites = NULL;

	vec_for_each(site_edge, &graph->site_edges) {
		struct key key = KEY(site_edge->site, site_edge->edge, site_edge->kinds);
		bool is_shown = site_edge_is_shown(view, site_edge) && site_edge->site != NONE;
		u32 id = is_shown ? row_of(table, &rows, key) : NONE;

		vec_push(&row_ids, id);
		vec_push(&sites, site_edge->site);
		if (id == NONE)
			continue;
		describe_site(table->rows.at[id].cells, graph, site_edge);
		add_calls(&table->rows.at[id].cells[8], graph, site_edge);
	}
	set_weights(table, graph_view_sum_site_edges(view, row_ids.at, table->rows.nr));
	of_sites = graph_view_sum_site_edges(view, sites.at, graph->profile->sites.nr);
	for (u32 i = 0; i < row_ids.nr; i++)
		if (row_ids.at[i] != NONE)
			rank_by_site(&table->rows.at[row_ids.at[i]], view, &graph->site_edges.at[i],
				     of_sites[sites.at[i]]);
}

/* A row for each group of functions, with their weight and their number. */
static void by_node_group(struct table *table, const struct graph_view *view,
			  node_group_fn *name_of)
{
	const struct graph *graph = view->graph;
	__autofree u32 *group_of = xcalloc(graph->nodes.nr, sizeof(*group_of));
	__cleanup(keymap_free) struct keymap rows = {};

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const char *name = name_of(&graph->nodes.at[i]);
		struct row *row;

		group_of[i] = NONE;
		if (!view->nodes[i].listed)
			continue;
		group_of[i] = row_of(table, &rows, KEY(KEY_PTR(name)));
		row = &table->rows.at[group_of[i]];
		row->cells[1] = text_cell(name);
		row->cells[2] = number_cell(row->cells[2].number + 1);
	}
	set_weights(table, graph_view_sum_nodes(view, SIDE_AFTER, group_of, table->rows.nr));
}

static const struct column file_columns[] = {
	WEIGHT_COLUMN,
	{ "file" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_file(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_file);
}

static const struct column dir_columns[] = {
	WEIGHT_COLUMN,
	{ "dir" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_dir(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_dir);
}

static const struct column module_columns[] = {
	WEIGHT_COLUMN,
	{ "module" },
	{ "functions", COLUMN_COUNT },
	{},
};

static void by_module(struct table *table, const struct graph_view *view)
{
	by_node_group(table, view, node_module);
}

/* A row for each CPU, context or task. */
static void by_cpu_context(struct table *table, const struct graph_view *view,
			   struct cell (*cell_of)(const struct cpu_context_weight *item),
			   bool by_task)
{
	__autofree bool *listed = xcalloc(view->graph->nodes.nr, sizeof(*listed));
	__cleanup(keymap_free) struct keymap rows = {};
	__autofree cpu_context_weights list = {};

	for (u32 i = 0; i < view->graph->nodes.nr; i++)
		listed[i] = view->nodes[i].listed;
	list = graph_view_by_cpu_context(view, listed, by_task);
	vec_for_each(item, &list) {
		struct cell cell = cell_of(item);
		u32 id = row_of(table, &rows, KEY(KEY_PTR(cell.text), cell.number, cell.known));

		add_weight(&table->rows.at[id], item->weight)->cells[1] = cell;
	}
}

static const struct column context_columns[] = { WEIGHT_COLUMN, { "context" }, {} };

static struct cell context_of(const struct cpu_context_weight *item)
{
	return text_cell(kmag_context_name(item->context));
}

static void by_context(struct table *table, const struct graph_view *view)
{
	by_cpu_context(table, view, context_of, false);
}

static const struct column cpu_columns[] = { WEIGHT_COLUMN, { "cpu", COLUMN_NUMBER }, {} };

static struct cell cpu_of(const struct cpu_context_weight *item)
{
	return item->cpu == UNKNOWN_CPU ? (struct cell){ .text = "unknown" } :
					  number_cell(item->cpu);
}

static void by_cpu(struct table *table, const struct graph_view *view)
{
	by_cpu_context(table, view, cpu_of, false);
}

static const struct column task_columns[] = { WEIGHT_COLUMN, { "task" }, {} };

static struct cell task_of(const struct cpu_context_weight *item)
{
	return item->task ? text_cell(item->task) : (struct cell){ .text = "unknown" };
}

static void by_task(struct table *table, const struct graph_view *view)
{
	by_cpu_context(table, view, task_of, true);
}

const struct grouping groupings[] = {
	{ "function", function_columns, by_function },
	{ "edge", edge_columns, by_edge },
	{ "site", site_columns, by_site },
	{ "file", file_columns, by_file, .needs_source = true, .is_partition = true },
	{ "dir", dir_columns, by_dir, .needs_source = true, .is_partition = true },
	{ "module", module_columns, by_module, .is_partition = true },
	{ "context", context_columns, by_context, .is_partition = true },
	{ "cpu", cpu_columns, by_cpu, .is_partition = true },
	{ "task", task_columns, by_task, .needs_tasks = true, .is_partition = true },
	{},
};

/* The caller frees the table's rows. */
void report_build(struct table *table, const struct graph_view *view,
		  const struct grouping *grouping)
{
	*table = (struct table){ .columns = grouping->columns };
	table_follow_weight(table, view->weights.metric);
	grouping->add_rows(table, view);
	table_sort(table);
}
