// SPDX-License-Identifier: GPL-2.0-only
#include "profile/tally.h"
#include "profile/select.h"
#include "util/intern.h"
#include "util/text.h"

static struct cell text(const char *value)
{
	return (struct cell){ .known = value != NULL, .text = value };
}

static struct cell number(u64 value)
{
	return (struct cell){ .known = true, .number = value };
}

static struct cell line(struct position position)
{
	return (struct cell){ .known = position.line != 0, .number = position.line };
}

static const struct column function_columns[] = {
	{ "calls", COLUMN_COUNT }, { "function" }, { "file" },
	{ "line", COLUMN_NUMBER }, { "module" },   {},
};

static void by_function(struct table *table, const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (node->listed)
			vec_push(&table->rows, { { number(node->calls), text(node->name),
						   text(node->defined.file), line(node->defined),
						   text(node->module) } });
}

static const struct column edge_columns[] = {
	{ "calls", COLUMN_COUNT }, { "caller" },      { "callee" }, { "context" },
	{ "caller_file" },	   { "callee_file" }, {},
};

static void by_edge(struct table *table, const struct graph *graph)
{
	vec_for_each(link, &graph->links) {
		const struct node *from = link_from(graph, link), *to = link_to(graph, link);

		if (link->shown)
			vec_push(&table->rows,
				 { { number(link->calls), text(from->name), text(to->name),
				     text(contexts_text(link->contexts)), text(from->defined.file),
				     text(to->defined.file) } });
	}
}

/* Add @calls to the row of @key, and return it. A new row has only that cell. */
static struct row *add_to(struct table *table, struct keymap *rows, struct key key, u64 calls)
{
	u32 id = keymap_add(rows, key);

	if (id == table->rows.nr)
		vec_push(&table->rows, { { number(0) } });
	table->rows.at[id].cells[0].number += calls;
	return &table->rows.at[id];
}

static const struct column site_columns[] = {
	{ "calls", COLUMN_COUNT }, { "caller" }, { "callee" }, { "file" },
	{ "line", COLUMN_NUMBER }, { "site" },	 {},
};

static void by_site(struct table *table, const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	struct keymap rows = {};

	vec_for_each(arc, &graph->arcs) {
		const struct link *link = &graph->links.at[arc->link];
		const struct site *site = &profile->sites.at[arc->site];
		struct position at = {};
		struct row *row;

		if (!link->shown)
			continue;
		row = add_to(table, &rows, KEY(arc->site, arc->link), arc->calls);
		if (site->nr_frames)
			at = profile->frames.at[site->first_frame + site->nr_frames - 1].at;
		row->cells[1] = text(link_from(graph, link)->name);
		row->cells[2] = text(link_to(graph, link)->name);
		row->cells[3] = text(at.file);
		row->cells[4] = line(at);
		row->cells[5] = text(internf("%s+0x%x", profile->functions.at[site->function].name,
					     site->offset));
	}
	keymap_free(&rows);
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
		row->cells[1] = text(group);
		row->cells[2] = number(row->cells[2].number + 1);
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
			 struct cell (*cell_of)(const struct edge *))
{
	struct keymap rows = {};

	vec_for_each(arc, &graph->arcs) {
		struct cell cell = cell_of(&graph->profile->edges.at[arc->edge]);
		struct row *row;

		if (!link_to(graph, &graph->links.at[arc->link])->listed)
			continue;
		row = add_to(table, &rows, KEY(KEY_PTR(cell.text), cell.number), arc->calls);
		row->cells[1] = cell;
	}
	keymap_free(&rows);
}

static const struct column context_columns[] = { { "calls", COLUMN_COUNT }, { "context" }, {} };

static struct cell context_of(const struct edge *edge)
{
	return text(kmag_context_name(edge->context));
}

static void by_context(struct table *table, const struct graph *graph)
{
	by_edge_cell(table, graph, context_of);
}

static const struct column cpu_columns[] = { { "calls", COLUMN_COUNT },
					     { "cpu", COLUMN_NUMBER },
					     {} };

static struct cell cpu_of(const struct edge *edge)
{
	return number(edge->cpu);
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

static int most_calls_first(const void *left, const void *right)
{
	const struct cell *a = ((const struct row *)left)->cells;
	const struct cell *b = ((const struct row *)right)->cells;
	int order = CMP(b->number, a->number);

	for (int i = 1; i < MAX_COLUMNS && !order; i++)
		order = strcmp_null(a[i].text, b[i].text) ?: CMP(a[i].number, b[i].number);
	return order;
}

/* The caller frees the table's rows. */
void tally(struct table *table, const struct graph *graph, const struct grouping *grouping)
{
	*table = (struct table){ .columns = grouping->columns };
	grouping->add_rows(table, graph);
	vec_sort(&table->rows, most_calls_first);
}
