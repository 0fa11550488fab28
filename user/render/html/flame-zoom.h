/* SPDX-License-Identifier: GPL-2.0-only */
/* --zoom and --highlight: the state in which a flame graph opens. */
#ifndef KMAG_RENDER_HTML_FLAME_ZOOM_H
#define KMAG_RENDER_HTML_FLAME_ZOOM_H

#include "report/call-tree.h"

struct flame_options {
	const char *zoom; /* NAME for its widest frame, or NAME#N for its Nth widest */
	const char *highlight;
};

static inline bool has_flame_options(const struct flame_options *options)
{
	return options->zoom || options->highlight;
}

/* In a diff both sides add to the width, so that what is gone stays visible. */
static inline u64 frame_width(const struct tree_node *frame)
{
	return frame->inclusive + frame->inclusive_before;
}

int find_zoomed_frame(const struct call_tree *tree, const char *zoom, u32 *frame);

#endif
