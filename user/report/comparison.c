// SPDX-License-Identifier: GPL-2.0-only
#include "graph/diff.h"
#include "report/comparison.h"
#include "util/intern.h"
#include "util/text.h"

static bool normalize;

/* clang-format off */
const struct option base_options[] = {
	{ "normalize", 0, NULL, parse_flag, &normalize, "scale AFTER to as many calls as BEFORE has" },
	{},
};
/* clang-format on */

/* @base may be NULL. The caller frees @comparison, also after a failure. */
int comparison_read(struct comparison *comparison, const char *path, const char *base, u32 flags)
{
	*comparison = (struct comparison){};
	if (base && input_read(&comparison->base, base, flags & ~INPUT_ALL_CALLS))
		return -1;
	return input_read(&comparison->input, path, flags);
}

static int select_diff(struct comparison *comparison, u32 flags)
{
	struct input *before = &comparison->base, *after = &comparison->input;
	int err = input_select(before, flags | INPUT_MAY_BE_EMPTY) ?:
			  input_select(after, flags | INPUT_MAY_BE_EMPTY);

	if (err)
		return err;
	graph_free(&comparison->diff);
	graph_diff(&comparison->diff, &before->graph, &after->graph, normalize);
	comparison->diff.title = internf("From %s to %s", path_without_home(before->path),
					 path_without_home(after->path));
	comparison->graph = &comparison->diff;
	comparison->why_empty = before->why_empty ? after->why_empty : NULL;
	return comparison->why_empty && !(flags & INPUT_MAY_BE_EMPTY) ?
		       fail("%s", comparison->why_empty) :
		       0;
}

/* As input_select(). */
int comparison_select(struct comparison *comparison, u32 flags)
{
	int err;

	if (comparison->base.path)
		return select_diff(comparison, flags);
	err = input_select(&comparison->input, flags);
	comparison->graph = &comparison->input.graph;
	comparison->why_empty = comparison->input.why_empty;
	return err;
}

/* For a server, whose every worker would build the same graph again. */
void comparison_prepare(struct comparison *comparison)
{
	if (comparison->base.path)
		input_prepare(&comparison->base);
	input_prepare(&comparison->input);
}

/* The caller frees @timeline. */
int comparison_timeline(const struct comparison *comparison, struct timeline *timeline,
			struct time_range range)
{
	if (comparison->base.path)
		return fail("a diff has no timeline; open one of the two by itself");
	if (comparison->graph->on_paths)
		vec_push(&comparison->graph->remarks,
			 "intervals hold pairs, so this includes calls that came another way");
	timeline_compose(timeline, comparison->graph, range);
	return 0;
}

/* The caller frees @tree, also after a failure. */
int comparison_tree(const struct comparison *comparison, struct call_tree *tree)
{
	struct call_tree before, after;

	tree_compose(tree, &comparison->input.graph);
	if (comparison->base.path) {
		after = *tree;
		tree_compose(&before, &comparison->base.graph);
		tree_diff(tree, &before, &after, normalize);
		tree_free(&before);
		tree_free(&after);
	}
	if (tree->total || tree->total_before)
		return 0;
	return fail("no chain leads to a counted call of what is selected; select more");
}

void comparison_free(struct comparison *comparison)
{
	graph_free(&comparison->diff);
	input_free(&comparison->base);
	input_free(&comparison->input);
}
