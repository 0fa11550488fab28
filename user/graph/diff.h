/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The difference of two views, as a graph with a view, so that the same code can draw it. Its
 * calls are those of the second view, an edge weighs as much as it has changed, and what has
 * changed is selected. It has no site edges and no paths.
 */
#ifndef KMAG_GRAPH_DIFF_H
#define KMAG_GRAPH_DIFF_H

#include "graph/view.h"

struct graph_diff {
	struct graph graph;
	struct graph_view view;
};

void graph_diff_init(struct graph_diff *diff, const struct graph_view *before,
		     const struct graph_view *after, bool normalize);
void graph_diff_free(struct graph_diff *diff);

u64 scaled_count(u64 calls, double scale);

#endif
