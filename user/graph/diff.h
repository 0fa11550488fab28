/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The difference of two views, as a graph with a view, so that the same code can draw it. The
 * view has the weights of both sides, ranks an edge by how much it has changed, and selects
 * what has changed. The graph has no site edges and no paths.
 */
#ifndef KMAG_GRAPH_DIFF_H
#define KMAG_GRAPH_DIFF_H

#include "graph/view.h"

struct graph_diff {
	struct graph graph;
	struct graph_view view;
	struct diff_side sides[NR_SIDES];
};

/* Both views have one metric, and must outlive the diff. */
void graph_diff_init(struct graph_diff *diff, const struct graph_view *before,
		     const struct graph_view *after, bool normalize);
void graph_diff_free(struct graph_diff *diff);

#endif
