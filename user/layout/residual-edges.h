/* SPDX-License-Identifier: GPL-2.0-only */
/* With chains, the calls and hand-offs that pass through functions that are not drawn. */
#ifndef KMAG_LAYOUT_RESIDUAL_EDGES_H
#define KMAG_LAYOUT_RESIDUAL_EDGES_H

#include "graph/graph.h"

struct residual_edge {
	u32 from, to;
	u64 count; /* 0 if @to is not counted */
	bool is_handoff;
	bool over_hidden; /* some of it passes nothing else */
};

typedef VEC(struct residual_edge) residual_edge_list;

/* The arrays are by node. No bridge of calls passes a @folded one. */
residual_edge_list find_residual_edges(const struct graph *graph, const bool *drawn,
				       const bool *folded);

#endif
