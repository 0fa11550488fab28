/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RENDER_HTML_FLAME_H
#define KMAG_RENDER_HTML_FLAME_H

#include "render/json.h"
#include "report/call-tree.h"

/* @graph, which may be a diff, gives the heading. The tree has a branch. */
void render_flame(FILE *out, const struct call_tree *tree, const struct graph *graph);
void page_flame(struct json_writer *e, const struct call_tree *tree, const struct graph *graph);

#endif
