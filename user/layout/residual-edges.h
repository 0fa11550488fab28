/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Residual edges, as in pprof: the calls and hand-offs that pass through functions that are not
 * drawn. They need chains.
 */
#ifndef KMAG_LAYOUT_RESIDUAL_EDGES_H
#define KMAG_LAYOUT_RESIDUAL_EDGES_H

#include "graph/view.h"

struct residual_edge {
	u32 from, to;
	u64 count; /* of calls, samples or hand-offs; 0 if @to is not counted */
	u64 weight;
	bool is_handoff;
	bool over_hidden; /* some of these calls pass only through functions that --hide names */
};

typedef VEC(struct residual_edge) residual_edge_list;

/* @drawn and @folded have a value for each node. No residual edge of calls passes a folded node. */
residual_edge_list find_residual_edges(const struct graph_view *view, const bool *drawn,
				       const bool *folded);

#endif
