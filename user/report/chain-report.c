// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-select.h"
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
	{ "inclusive", COLUMN_COUNT },
	{ "calls", COLUMN_COUNT },
	{ "time_ns", COLUMN_COUNT },
	{ "depth", COLUMN_NUMBER },
	{ "function" },
	{ "kind" },
	{ "file" },
	{ "handoffs", COLUMN_COUNT },
	{},
};

/* Everything in one cell, since columns to the right of a tree would be far away. */
static const char *tree_label(const struct branch *branch)
{
	const char *kinds = kinds_text(branch->kinds & ~(branch->calls ? ARC_UNCOUNTED : 0));
	const char *label = internf("%*s%s%s", (int)(branch->depth % MAX_INDENT), "",
				    branch->handoffs ? "⇢ " : "", branch->node->name);

	if (branch->handoffs)
		return internf("%s (%s hand-off%s)", label, grouped(branch->handoffs).text,
			       plural(branch->handoffs));
	return kinds ? internf("%s (%s)", label, kinds) : label;
}

void tally_tree(struct table *table, const struct graph *graph, bool for_people)
{
	struct tree tree;

	*table = (struct table){ .columns = tree_columns };
	tree_compose(&tree, graph);
	vec_for_each(branch, &tree.branches) {
		struct row row = { .cells = { nonzero_cell(branch->inclusive),
					      nonzero_cell(branch->calls),
					      nonzero_cell(branch->ns) } };

		if (for_people) {
			row.cells[4] = text_cell(tree_label(branch));
		} else {
			row.cells[3] = number_cell(branch->depth);
			row.cells[4] = text_cell(branch->node->name);
			row.cells[5] = text_cell(kinds_text(branch->kinds));
			row.cells[6] = text_cell(branch->node->defined.file);
			row.cells[7] = nonzero_cell(branch->handoffs);
		}
		vec_push(&table->rows, row);
	}
	tree_free(&tree);
}

static const struct column backtrace_columns[] = {
	{ "backtrace", COLUMN_NUMBER },
	{ "calls", COLUMN_COUNT },
	{ "function" },
	{ "kind" },
	{ "file" },
	{ "line", COLUMN_NUMBER },
	{},
};

static int most_reached_first(const void *left, const void *right)
{
	const struct branch *a = *(struct branch *const *)left, *b = *(struct branch *const *)right;

	return CMP(b->own + b->handoffs, a->own + a->handoffs) ?: CMP(a, b);
}

/* Each function comes with the line at which it calls the one above it. */
static void add_backtrace(struct table *table, const struct tree *tree, const struct branch *branch,
			  u32 number)
{
	struct cell calls = nonzero_cell(branch->own + branch->handoffs);
	struct position at = branch->node->defined;

	for (;;) {
		vec_push(&table->rows,
			 { .cells = { number_cell(number), calls, text_cell(branch->node->name),
				      text_cell(kinds_text(branch->kinds)),
				      text_cell(at.file ?: branch->node->defined.file),
				      nonzero_cell(at.line) } });
		if (branch->parent == NONE)
			break;
		at = branch->at;
		branch = &tree->branches.at[branch->parent];
	}
}

int tally_backtraces(struct table *table, const struct graph *graph, u32 limit)
{
	VEC(struct branch *) ends = {};
	struct tree tree;
	u64 nr_rows = 0;

	*table = (struct table){ .columns = backtrace_columns };
	tree_compose(&tree, graph);
	for (u32 i = 0; i < tree.branches.nr; i++) {
		struct branch *branch = &tree.branches.at[i];

		if (branch->own || i + 1 == tree.branches.nr || branch[1].parent != i)
			vec_push(&ends, branch);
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

/* These are the frames as they lay on the stack: a function that jumped on has left it. */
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

/* Does it share more than half of its bytes with a stack that is shown? Else it will be one. */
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

void tally_stacks(struct table *table, const struct graph *graph, u32 limit)
{
	const struct profile *profile = graph->profile;
	bool *shown = xcalloc(profile->chains.nr, sizeof(*shown));
	index_list ids = {};
	u32 nr = 0;

	*table = (struct table){ .columns = stack_columns };
	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct step *step =
			graph->step_of[i] == NONE ? NULL : &graph->steps.at[graph->step_of[i]];

		if (profile->chains.at[i].stack && step && step->kept && step->calls &&
		    graph->nodes.at[step->node].selected && !graph->nodes.at[step->node].hidden)
			vec_push(&ids, i);
	}
	vec_sort_with(&ids, deepest_first, (void *)profile);
	vec_for_each(id, &ids)
		if (nr < limit && !is_variant(profile, *id, shown))
			add_stack(table, profile, *id, ++nr);
	vec_free(&ids);
	free(shown);
}
