/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RENDER_DOT_DOT_H
#define KMAG_RENDER_DOT_DOT_H

#include "graph/weights.h"
#include "layout/overview.h"
#include "render/dot/legend.h"
#include "render/render.h"

/* A call graph, all but its layout. */
struct dot_graph {
	struct overview overview; /* zeroed, unless the nodes are directories and files */
	struct picture picture;
	struct legend legend;
	struct graph_times times; /* if it is weighed by those */
	cluster_fn *cluster;
	bool plain_neighbours; /* no box around what is outside the selection */
};

enum dot_purpose {
	DOT_AS_SOURCE, /* each function a node and each arrow an edge, as programs expect */
	DOT_FOR_IMAGE,
	DOT_FOR_PAGE, /* no legend; the ids "boxN" and "arrowN_M" go by the picture's nodes */
};

void render_dot(FILE *out, const struct dot_graph *dot_graph, enum dot_purpose purpose);

#endif
