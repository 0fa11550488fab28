/* SPDX-License-Identifier: GPL-2.0-only */
/* A flame graph, with the roots on top. */
#ifndef KMAG_RENDER_HTML_FLAME_H
#define KMAG_RENDER_HTML_FLAME_H

#include "render/json.h"
#include "report/call-tree.h"

/* @view, which may be of a diff, gives the caption. The tree must not be empty. */
void render_flame(FILE *out, const struct call_tree *tree, const struct graph_view *view);
void page_flame(struct json_writer *json, const struct call_tree *tree,
		const struct graph_view *view);

#endif
