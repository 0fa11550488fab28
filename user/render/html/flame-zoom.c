// SPDX-License-Identifier: GPL-2.0-only
/* Finds the frame that --zoom names. user/web/frames.js does the same in a page. */
#include "render/html/flame-zoom.h"
#include "util/error.h"
#include "util/intern.h"

static int widest_first(const void *left, const void *right, void *context)
{
	const struct tree_node *frames = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(frame_width(&frames[b]), frame_width(&frames[a])) ?: CMP(a, b);
}

/* Sets @frame to an index into @tree, or to NONE if @zoom is NULL. */
int find_zoomed_frame(const struct call_tree *tree, const char *zoom, u32 *frame)
{
	__autofree index_list found = {};
	const char *mark, *name;
	u64 nth;

	*frame = NONE;
	if (!zoom)
		return 0;
	mark = strrchr(zoom, '#');
	if (mark && parse_u64(mark + 1, 10, &nth) && nth) {
		name = intern_len(zoom, mark - zoom);
	} else {
		name = intern(zoom);
		nth = 1;
	}
	vec_for_each(tree_node, &tree->nodes)
		if (frame_width(tree_node) && streq(tree_node->node->name, name))
			vec_push(&found, tree_node - tree->nodes.at);
	if (!found.nr)
		return fail(
			"--zoom: no frame is named %s; give a whole name, or find it with --highlight",
			name);
	if (found.nr < nth)
		return fail("--zoom: %s has only %u frame%s", name, found.nr, plural(found.nr));
	vec_sort_with(&found, widest_first, tree->nodes.at);
	*frame = found.at[nth - 1];
	return 0;
}
