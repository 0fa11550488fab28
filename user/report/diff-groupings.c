// SPDX-License-Identifier: GPL-2.0-only
/* The rows of "kmag diff". */
#include "graph/importance.h"
#include "report/groupings.h"

/* A change in a helper's calls is mostly an effect and not a cause, so it ranks lower. */
#define HELPER_WEIGHT 0.05

/*
 * A row ranks by the changed calls that it leads to, times the share of its own calls that
 * changed.
 */
static struct row change_row(u64 before, u64 after, double weight)
{
	double size = (double)distance(before, after);

	weight = MAX(weight, HELPER_WEIGHT * size) * size / (double)MAX(before, after);
	return (struct row){
		.rank = { (u64)MIN(16 * weight, 1e18), distance(before, after) },
		.cells = { number_cell(after - before),
			   text_cell(!before ? "new" :
				     after   ? "changed" :
					       "gone"),
			   number_cell(before), number_cell(after) },
	};
}

#define CHANGE_COLUMNS                                                         \
	{ "change", COLUMN_SIGNED }, { "status" }, { "before", COLUMN_COUNT }, \
	{                                                                      \
		"after", COLUMN_COUNT                                          \
	}

static const struct column function_columns[] = { CHANGE_COLUMNS, { "function" }, { "file" }, {} };

static void by_function(struct table *table, const struct graph_view *view)
{
	const struct graph *diff = view->graph;
	__autofree double *importance = edge_importance_without_helpers(view);

	vec_for_each(node, &diff->nodes) {
		double weight = 0;
		struct row row;

		if (!node_marks(view, node)->listed)
			continue;
		vec_for_each(edge, &node->in)
			weight += importance[*edge - diff->edges.at];
		row = change_row(node->calls_before, node->calls, weight);
		row.cells[4] = text_cell(node->name);
		row.cells[5] = text_cell(node->defined.file);
		vec_push(&table->rows, row);
	}
}

static const struct column edge_columns[] = { CHANGE_COLUMNS, { "caller" }, { "callee" }, {} };

static void by_edge(struct table *table, const struct graph_view *view)
{
	const struct graph *diff = view->graph;
	__autofree double *importance = edge_importance_without_helpers(view);

	vec_for_each(edge, &diff->edges) {
		struct row row;

		if (!edge_marks(view, edge)->shown || edge->calls == edge->calls_before)
			continue;
		row = change_row(edge->calls_before, edge->calls,
				 importance[edge - diff->edges.at]);
		row.cells[4] = text_cell(edge_caller(diff, edge)->name);
		row.cells[5] = text_cell(edge_callee(diff, edge)->name);
		vec_push(&table->rows, row);
	}
}

const struct grouping diff_groupings[] = {
	{ "function", false, function_columns, by_function },
	{ "edge", false, edge_columns, by_edge },
	{},
};
