// SPDX-License-Identifier: GPL-2.0-only
/* Loads a recording and an optional base, and derives the graph, timeline or tree to show. */
#include "report/comparison.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* @base may be NULL. The caller frees @comparison, also after a failure. */
int comparison_read(struct comparison *comparison, const char *path, const char *base,
		    const struct load_options *options, u32 flags)
{
	*comparison = (struct comparison){ .options = options };
	if (base && recording_read(&comparison->base, base, options, flags))
		return -1;
	return recording_read(&comparison->recording, path, options, flags);
}

static int check_comparable(const struct loaded_recording *before,
			    const struct loaded_recording *after)
{
	const struct metric *old = before->view.weights.metric, *new = after->view.weights.metric;

	if (old == new)
		return 0;
	return fail(
		"%s has %s and %s has %s, which cannot be compared; compare two recordings of one kind",
		before->path, old->noun, after->path, new->noun);
}

static int select_diff(struct comparison *comparison, const struct load_options *options,
		       bool normalize, u32 flags)
{
	struct loaded_recording *before = &comparison->base, *after = &comparison->recording;
	int err = recording_select(before, options, flags);

	if (!err || err == ERR_EMPTY)
		err = recording_select(after, options, flags);
	if (err && err != ERR_EMPTY)
		return err;
	if (check_comparable(before, after))
		return -1;
	graph_diff_free(&comparison->diff);
	graph_diff_init(&comparison->diff, &before->view, &after->view, normalize);
	comparison->diff.view.caption.title = internf(
		"From %s to %s", path_without_home(before->path), path_without_home(after->path));
	comparison->view = &comparison->diff.view;
	/* If only one side is empty, all of the other is new or gone. */
	return before->view.is_empty ? err : 0;
}

/* Calls recording_select() on both sides. @comparison keeps a pointer into @options. */
int comparison_select(struct comparison *comparison, const struct load_options *options,
		      bool normalize, u32 flags)
{
	int err;

	comparison->options = options;
	if (comparison->base.path)
		return select_diff(comparison, options, normalize, flags);
	err = recording_select(&comparison->recording, options, flags);
	comparison->view = &comparison->recording.view;
	return err;
}

/* Builds the graphs before the explorer forks, or each of its workers would build them again. */
void comparison_prebuild(struct comparison *comparison)
{
	if (comparison->base.path)
		recording_prebuild(&comparison->base);
	recording_prebuild(&comparison->recording);
}

/* After a success, the caller frees @timeline. */
int comparison_timeline(const struct comparison *comparison, struct timeline *timeline,
			struct time_range range)
{
	if (comparison->base.path)
		return fail("a diff has no timeline; open one of the two by itself");

	timeline_compose(timeline, comparison->view, range);
	return 0;
}

/* The tree of a flame graph. The caller frees @tree, also after a failure. */
int comparison_tree(const struct comparison *comparison, struct call_tree *tree)
{
	tree_compose_by_task(tree, comparison->view);
	if (tree->total || tree->total_before)
		return 0;
	return fail("no chain leads to a counted call of what is selected; select more");
}

void comparison_free(struct comparison *comparison)
{
	graph_diff_free(&comparison->diff);
	recording_free(&comparison->base);
	recording_free(&comparison->recording);
}
