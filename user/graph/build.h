/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the graph of a profile: from the pairs that the hook saw to the calls in the source. */
#ifndef KMAG_GRAPH_BUILD_H
#define KMAG_GRAPH_BUILD_H

#include "graph/graph.h"

enum graph_style {
	GRAPH_RAW = BIT(0), /* repair no tail call, and fold no clone */
	GRAPH_INLINE = BIT(1),
	/* Make the edges from the paths, so that the graph can be weighed by a metric of those. */
	GRAPH_WEIGHABLE = BIT(2),
};

bool graph_takes_all(const struct profile *profile, const struct selection *selection);
void graph_build(struct graph *graph, const struct profile *profile,
		 const struct selection *selection, u32 style);
void graph_of_pairs(struct graph *graph, const struct profile *profile, const u64 *calls,
		    u32 style);

#endif
