// SPDX-License-Identifier: GPL-2.0-only
#include "report/call-tree.h"
#include "report/chain-report.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* Deeper than this, the indentation starts again. */
#define MAX_INDENT 100

/* Each backtrace repeats its callers, so their rows can grow as the square of a chain's depth. */
#define MAX_BACKTRACE_ROWS 2000000

static const struct column tree_columns[] = {
	{ "inclusive", COLUMN_COUNT, COLUMN_WEIGHT },
	{ "calls", COLUMN_COUNT },
	{ "time_ns", COLUMN_TIME },
	{ "depth", COLUMN_NUMBER },
	{ "function" },
	{ "kind" },
	{ "file" },
	{ "handoffs", COLUMN_COUNT },
	{},
};

/*
 * All about a tree node goes into one cell, since columns to the right of a tree would be far
 * away.
 */
static const char *tree_label(const struct tree_node *tree_node)
{
	const char *kinds = kinds_text(tree_node->kinds & ~(tree_node->calls ? EDGE_UNCOUNTED : 0));
	const char *label = internf("%*s%s%s", (int)(tree_node->depth % MAX_INDENT), "",
				    tree_node->handoffs ? "⇢ " : "", tree_node->node->name);

	if (tree_node->handoffs)
		return internf("%s (%s hand-off%s)", label, grouped(tree_node->handoffs).text,
			       plural(tree_node->handoffs));
	return kinds ? internf("%s (%s)", label, kinds) : label;
}

void report_call_tree(struct table *table, const struct graph_view *view, bool for_people)
{
	__autofree u64 *times = NULL;
	struct call_tree tree;

	*table = (struct table){ .columns = tree_columns };
	table_follow_weight(table, view->weights.metric);
	tree_compose(&tree, view);
	times = tree_weigh(&tree, view, &metric_time);
	vec_for_each(tree_node, &tree.nodes) {
		/* In a trace, an unhooked function has only the time of its callees. */
		bool has_time = (tree_node->calls || view->graph->profile->times.taken) &&
				!(for_people && view->weights.metric == &metric_time);
		struct row row = {
			.cells = { nonzero_cell(tree_node->inclusive),
				   nonzero_cell(tree_node->calls),
				   nonzero_cell(has_time ? times[tree_node - tree.nodes.at] : 0) }
		};

		if (for_people) {
			row.cells[4] = text_cell(tree_label(tree_node));
		} else {
			row.cells[3] = number_cell(tree_node->depth);
			row.cells[4] = text_cell(tree_node->node->name);
			row.cells[5] = text_cell(kinds_text(tree_node->kinds));
			row.cells[6] = text_cell(tree_node->node->defined.file);
			row.cells[7] = nonzero_cell(tree_node->handoffs);
		}
		vec_push(&table->rows, row);
	}
	tree_free(&tree);
}

static const struct column backtrace_columns[] = {
	{ "backtrace", COLUMN_NUMBER },
	{ "calls", COLUMN_COUNT, COLUMN_WEIGHT },
	{ "function" },
	{ "kind" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{},
};

static int most_reached_first(const void *left, const void *right)
{
	const struct tree_node *a = *(struct tree_node *const *)left,
			       *b = *(struct tree_node *const *)right;

	return CMP(b->own + b->handoffs, a->own + a->handoffs) ?: CMP(a, b);
}

/*
 * Add the rows from @tree_node up to its root. Each has the line at which it calls the row
 * above.
 */
static void add_backtrace(struct table *table, const struct call_tree *tree,
			  const struct tree_node *tree_node, u32 number)
{
	struct cell calls = nonzero_cell(tree_node->own + tree_node->handoffs);
	struct position at = tree_node->node->defined;

	for (;;) {
		vec_push(&table->rows,
			 { .cells = { number_cell(number), calls, text_cell(tree_node->node->name),
				      text_cell(kinds_text(tree_node->kinds)),
				      text_cell(at.file ?: tree_node->node->defined.file),
				      nonzero_cell(at.line) } });
		if (tree_node->parent == NONE)
			break;
		at = tree_node->at;
		tree_node = &tree->nodes.at[tree_node->parent];
	}
}

int report_backtraces(struct table *table, const struct graph_view *view, u32 limit)
{
	VEC(struct tree_node *) ends = {};
	struct call_tree tree;
	u64 nr_rows = 0;

	*table = (struct table){ .columns = backtrace_columns };
	table_follow_weight(table, view->weights.metric);
	tree_compose(&tree, view);
	for (u32 i = 0; i < tree.nodes.nr; i++) {
		struct tree_node *tree_node = &tree.nodes.at[i];

		/* A hand-off is counted, and has no other weight. */
		if (tree_node->handoffs && graph_view_is_reweighed(view))
			continue;
		if (tree_node->own || i + 1 == tree.nodes.nr || tree_node[1].parent != i)
			vec_push(&ends, tree_node);
	}
	vec_sort(&ends, most_reached_first);
	ends.nr = MIN(ends.nr, limit);
	vec_for_each(end, &ends)
		nr_rows += (*end)->depth + 1;
	for (u32 i = 0; i < ends.nr && nr_rows <= MAX_BACKTRACE_ROWS; i++)
		add_backtrace(table, &tree, ends.at[i], i + 1);
	vec_free(&ends);
	tree_free(&tree);
	if (nr_rows <= MAX_BACKTRACE_ROWS)
		return 0;
	return fail(
		"the backtraces would take more than %s rows, which is the most that kmag shows; give a smaller --limit, or select less",
		grouped(MAX_BACKTRACE_ROWS).text);
}

static const struct column stack_columns[] = {
	{ "stack", COLUMN_NUMBER },
	{ "depth", COLUMN_COUNT },
	{ "size", COLUMN_COUNT },
	{ "function" },
	{ "file" },
	{ "with" },
	{},
};

static int deepest_first(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(profile->chains.at[b].stack, profile->chains.at[a].stack) ?: CMP(a, b);
}

static void add_frame(struct table *table, const struct profile *profile, u32 number, u32 depth,
		      u32 size, u32 function, u32 unhooked)
{
	const struct function *functions = profile->functions.at;

	vec_push(&table->rows,
		 { .cells = { number_cell(number), number_cell(depth), number_cell(size),
			      text_cell(functions[function].name),
			      text_cell(functions[function].defined.file),
			      text_cell(source_name(functions[unhooked].name) ==
							source_name(functions[function].name) ?
						NULL :
						functions[unhooked].name) } });
}

/* Add the frames as they lay on the stack, which a function that made a tail call has left. */
static void add_stack(struct table *table, const struct profile *profile, u32 id, u32 number)
{
	const struct chain *chain = &profile->chains.at[id];
	u32 depth = chain->stack;

	add_frame(table, profile, number, depth, 0, chain->callee, chain->callee);
	for (;;) {
		u32 caller = profile->sites.at[chain->site].function;
		u32 size = chain->parent == NONE ? depth : MIN(chain->gap, depth);

		if (chain->parent == NONE) {
			if (size)
				add_frame(table, profile, number, depth, size, caller, caller);
			return;
		}
		chain = &profile->chains.at[chain->parent];
		add_frame(table, profile, number, depth, size, chain->callee, caller);
		depth -= size;
	}
}

/* Does the stack share over half of its bytes with one that is @shown? If not, mark it as shown. */
static bool is_variant(const struct profile *profile, u32 id, bool *shown)
{
	const struct chain *chains = profile->chains.at;

	for (u32 at = id; at != NONE && chains[at].stack > chains[id].stack / 2;
	     at = chains[at].parent)
		if (shown[at])
			return true;
	for (u32 at = id; at != NONE; at = chains[at].parent)
		shown[at] = true;
	return false;
}

void report_stacks(struct table *table, const struct graph_view *view, u32 limit)
{
	const struct graph *graph = view->graph;
	const struct profile *profile = graph->profile;
	bool *shown = xcalloc(profile->chains.nr, sizeof(*shown));
	index_list ids = {};
	u32 nr = 0;

	*table = (struct table){ .columns = stack_columns };
	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct path_node *path_node =
			graph->path_node_of[i] == NONE ?
				NULL :
				&graph->path_nodes.at[graph->path_node_of[i]];

		if (profile->chains.at[i].stack && path_node && path_node->kept &&
		    path_node->calls && view->nodes[path_node->node].selected &&
		    !view->nodes[path_node->node].hidden)
			vec_push(&ids, i);
	}
	vec_sort_with(&ids, deepest_first, (void *)profile);
	vec_for_each(id, &ids)
		if (nr < limit && !is_variant(profile, *id, shown))
			add_stack(table, profile, *id, ++nr);
	vec_free(&ids);
	free(shown);
}
