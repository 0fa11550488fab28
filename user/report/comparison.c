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

/* @base may be NULL. The caller frees @subject, also after a failure. */
int subject_read(struct subject *subject, const char *path, const char *base, u32 flags)
{
	*subject = (struct subject){};
	if (base && input_read(&subject->base, base, flags & ~INPUT_ALL_CALLS))
		return -1;
	return input_read(&subject->input, path, flags);
}

static int select_diff(struct subject *subject, u32 flags)
{
	struct input *before = &subject->base, *after = &subject->input;
	int err = input_select(before, flags | INPUT_MAY_BE_EMPTY) ?:
			  input_select(after, flags | INPUT_MAY_BE_EMPTY);

	if (err)
		return err;
	graph_free(&subject->diff);
	graph_diff(&subject->diff, &before->graph, &after->graph, normalize);
	subject->diff.title = internf("From %s to %s", path_without_home(before->path),
				      path_without_home(after->path));
	subject->graph = &subject->diff;
	subject->why_empty = before->why_empty ? after->why_empty : NULL;
	return subject->why_empty && !(flags & INPUT_MAY_BE_EMPTY) ?
		       fail("%s", subject->why_empty) :
		       0;
}

/* As input_select(). */
int subject_select(struct subject *subject, u32 flags)
{
	int err;

	if (subject->base.path)
		return select_diff(subject, flags);
	err = input_select(&subject->input, flags);
	subject->graph = &subject->input.graph;
	subject->why_empty = subject->input.why_empty;
	return err;
}

/* For a server, whose every worker would build the same graph again. */
void subject_prepare(struct subject *subject)
{
	if (subject->base.path)
		input_prepare(&subject->base);
	input_prepare(&subject->input);
}

/* The caller frees @timeline. */
int subject_timeline(const struct subject *subject, struct timeline *timeline,
		     struct time_range range)
{
	if (subject->base.path)
		return fail("a diff has no timeline; open one of the two by itself");
	if (subject->graph->on_paths)
		vec_push(&subject->graph->remarks,
			 "intervals hold pairs, so this includes calls that came another way");
	timeline_compose(timeline, subject->graph, range);
	return 0;
}

/* The caller frees @tree, also after a failure. */
int subject_tree(const struct subject *subject, struct tree *tree)
{
	struct tree before, after;

	tree_compose(tree, &subject->input.graph);
	if (subject->base.path) {
		after = *tree;
		tree_compose(&before, &subject->base.graph);
		tree_diff(tree, &before, &after, normalize);
		tree_free(&before);
		tree_free(&after);
	}
	if (tree->total || tree->total_before)
		return 0;
	return fail("no chain leads to a counted call of what is selected; select more");
}

void subject_free(struct subject *subject)
{
	graph_free(&subject->diff);
	input_free(&subject->base);
	input_free(&subject->input);
}
