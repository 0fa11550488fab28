/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a graph that fits into a picture that a person can read. */
#ifndef KMAG_LAYOUT_PICTURE_H
#define KMAG_LAYOUT_PICTURE_H

#include "graph/graph.h"

#define DEFAULT_NODES 80
#define ALL_NODES UINT32_MAX

struct drawn_edge {
	u32 from; /* nodes */
	u32 to;
	const struct graph_edge *edge; /* NULL for a bridge over nodes that are not drawn */
	u64 calls; /* of @to by way of that bridge; 0 without chains */
};

struct picture {
	const struct graph *graph;
	index_list nodes; /* the most important first */
	VEC(struct drawn_edge) drawn_edges;
	VEC(struct graph_edge) handoffs; /* for the arrows that are those */
	index_list folded; /* helpers, the one with most callers first */
	u32 nr_candidates; /* nodes that the selection holds */
	u32 nr_faint; /* links between drawn nodes that were left out */
};

void picture_compose(struct picture *picture, const struct graph *graph, u32 budget);
void picture_free(struct picture *picture);

#endif
