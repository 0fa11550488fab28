/* SPDX-License-Identifier: GPL-2.0-only */
/* The call graph, as source for Graphviz's dot. */
#ifndef KMAG_RENDER_DOT_DOT_H
#define KMAG_RENDER_DOT_DOT_H

#include <stdio.h>

#include "layout/overview.h"
#include "render/dot/legend.h"

/* All that dot needs to lay out a call graph. */
struct dot_graph {
	struct graph_view view; /* a copy, with the weights and the neighbours of this picture */
	struct overview overview; /* zeroed, unless the nodes are directories and files */
	struct picture picture;
	struct legend legend;

	node_group_fn *cluster;
	bool plain_neighbours; /* no box around what is outside the selection */
};

enum dot_purpose {
	DOT_AS_SOURCE, /* a node for each function and an edge for each call, as programs expect */
	DOT_FOR_IMAGE,
	DOT_FOR_PAGE, /* no legend; the ids "boxN" and "arrowN_M" go by the picture's nodes */
};

void render_dot(FILE *out, const struct dot_graph *dot_graph, enum dot_purpose purpose);

#endif
