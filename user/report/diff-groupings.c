// SPDX-License-Identifier: GPL-2.0-only
/* The rows of "kmag diff". */
#include "graph/importance.h"
#include "report/changed-paths.h"
#include "report/groupings.h"
#include "util/intern.h"
#include "util/text.h"

/* A change in a helper's calls is mostly an effect and not a cause, so it ranks lower. */
#define HELPER_WEIGHT 0.05

#define MAX_RANK 1000000000000000000ULL

/* How many functions of a path its row names. */
#define PATH_NAMES 4

/*
 * A row of calls ranks by the changed calls that it leads to, times the share of its own calls
 * that changed. Samples and time include what they lead to, so they rank by their change.
 */
static struct row change_row(const struct graph_view *view, u64 before, u64 after,
			     double importance)
{
	u64 size = distance(before, after);
	double rank = MAX(importance, HELPER_WEIGHT * (double)size) * (double)size /
		      (double)MAX(before, after);

	return (struct row){
		.rank = { metric_is_per_stack(view->weights.metric) ?
				  MIN(size, MAX_RANK) :
				  (u64)MIN(16 * rank, (double)MAX_RANK),
			  size },
		.cells = { number_cell(after - before),
			   text_cell(!before ? "new" :
				     after   ? "changed" :
					       "gone"),
			   number_cell(before), number_cell(after) },
	};
}

/* The paths that are new or gone come before all else, in the order of @paths. */
static u64 leading_rank(const changed_function_list *paths, const struct changed_function *item)
{
	return UINT64_MAX - (item - paths->at);
}

/* Is @row part of a path that is new or gone? */
bool diff_row_is_on_path(const struct row *row)
{
	return row->rank[0] > MAX_RANK;
}

/* clang-format off */
#define CHANGE_COLUMNS \
	{ "change", COLUMN_SIGNED, COLUMN_WEIGHT }, { "status" }, \
	{ "before", COLUMN_COUNT, COLUMN_WEIGHT }, { "after", COLUMN_COUNT, COLUMN_WEIGHT }
/* clang-format on */

static const struct column function_columns[] = { CHANGE_COLUMNS, { "function" }, { "file" }, {} };

static void by_function(struct table *table, const struct graph_view *view)
{
	const struct graph *diff = view->graph;
	__autofree double *importance = edge_importance_without_helpers(view);
	__autofree changed_function_list paths = find_changed_paths(view);
	__autofree u64 *leading = xcalloc(diff->nodes.nr, sizeof(*leading));

	vec_for_each(item, &paths)
		leading[item->node] = leading_rank(&paths, item);
	vec_for_each(node, &diff->nodes) {
		double sum = 0;
		struct row row;

		if (!node_marks(view, node)->listed)
			continue;
		vec_for_each(edge, &node->in)
			sum += importance[*edge - diff->edges.at];
		row = change_row(view, node_weight_before(view, node), node_weight(view, node),
				 sum);
		row.rank[0] = leading[node - diff->nodes.at] ?: row.rank[0];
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
	__autofree changed_function_list paths = find_changed_paths(view);
	__autofree u64 *leading = xcalloc(diff->edges.nr, sizeof(*leading));

	vec_for_each(item, &paths)
		if (item->edge)
			leading[item->edge - diff->edges.at] = leading_rank(&paths, item);
	vec_for_each(edge, &diff->edges) {
		u64 before = edge_weight_before(view, edge), after = edge_weight(view, edge);
		struct row row;

		if (!edge_marks(view, edge)->shown || before == after)
			continue;
		row = change_row(view, before, after, importance[edge - diff->edges.at]);
		row.rank[0] = leading[edge - diff->edges.at] ?: row.rank[0];
		row.cells[4] = function_cell(edge_caller(diff, edge));
		row.cells[5] = function_cell(edge_callee(diff, edge));
		vec_push(&table->rows, row);
	}
}

static const struct column path_columns[] = {
	CHANGE_COLUMNS, { "functions", COLUMN_COUNT }, { "caller" }, { "path" }, {},
};

/* Name @top, and below it the largest branch of each function. */
static const char *main_line(const struct graph *diff, const struct changed_function *top)
{
	__autofree string_list names = {};

	for (const struct changed_function *item = top;; item++) {
		vec_push(&names, names.nr == PATH_NAMES ? "…" : diff->nodes.at[item->node].name);
		if (item->size == 1 || names.nr > PATH_NAMES)
			return join(&names, " → ");
	}
}

static void by_path(struct table *table, const struct graph_view *view)
{
	const struct graph *diff = view->graph;
	__autofree changed_function_list paths = find_changed_paths(view);

	vec_for_each(top, &paths) {
		const struct node *node = &diff->nodes.at[top->node];
		struct row row;

		if (top->parent != NONE)
			continue;
		row = change_row(view, node_weight_before(view, node), node_weight(view, node), 0);
		row.rank[0] = leading_rank(&paths, top);
		row.cells[4] = number_cell(top->size);
		if (top->edge)
			row.cells[5] = function_cell(edge_caller(diff, top->edge));
		row.cells[6] = text_cell(main_line(diff, top));
		vec_push(&table->rows, row);
	}
}

const struct grouping diff_groupings[] = {
	[DIFF_BY_FUNCTION] = { "function", function_columns, by_function },
	[DIFF_BY_EDGE] = { "edge", edge_columns, by_edge },
	[DIFF_BY_PATH] = { "path", path_columns, by_path },
	{},
};
