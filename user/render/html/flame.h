/* SPDX-License-Identifier: GPL-2.0-only */
/* A flame graph, with the roots on top. */
#ifndef KMAG_RENDER_HTML_FLAME_H
#define KMAG_RENDER_HTML_FLAME_H

#include "render/html/flame-zoom.h"
#include "render/json.h"

/*
 * @view, which may be of a diff, gives the caption. The tree must not be empty. @zoomed is from
 * find_zoomed_frame().
 */
void render_flame(FILE *out, const struct call_tree *tree, const struct graph_view *view,
		  const struct flame_options *options, u32 zoomed);
void page_flame(struct json_writer *json, const struct call_tree *tree,
		const struct graph_view *view);

#endif
