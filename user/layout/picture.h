/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a graph that fits into a picture that a person can read. */
#ifndef KMAG_LAYOUT_PICTURE_H
#define KMAG_LAYOUT_PICTURE_H

#include "graph/view.h"

#define DEFAULT_NODES 80
#define ALL_NODES UINT32_MAX

struct drawn_edge {
	u32 from; /* nodes */
	u32 to;
	const struct graph_edge *edge; /* NULL for a residual edge, or a hand-off found from paths */
	u64 weight; /* for a residual edge, that of @to which came this way; 0 without chains */
	u64 handoffs;
	u64 rank; /* 0 for a residual edge of calls */
};

struct picture {
	const struct graph_view *view;
	index_list nodes; /* the most important first */
	VEC(struct drawn_edge) edges;
	index_list folded; /* the helpers that were left out, the one with most callers first */
	u32 nr_candidates; /* the nodes that a picture without a budget would have */
	u32 nr_faint; /* the edges between drawn nodes that were left out */
};

void picture_compose(struct picture *picture, const struct graph_view *view, u32 budget);
void picture_free(struct picture *picture);

static inline struct drawn_edge drawn_edge_of(const struct graph_view *view,
					      const struct graph_edge *edge)
{
	return (struct drawn_edge){ edge->from,	    edge->to,
				    edge,	    edge_weight(view, edge),
				    edge->handoffs, edge_rank(view, edge) };
}

static inline bool drawn_edge_is_residual(const struct drawn_edge *drawn)
{
	return !drawn->edge && !drawn->handoffs;
}

static inline bool drawn_edge_only_hands_off(const struct drawn_edge *drawn)
{
	return drawn->edge ? edge_only_hands_off(drawn->edge) : drawn->handoffs;
}

#endif
