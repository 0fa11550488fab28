/* SPDX-License-Identifier: GPL-2.0-only */
/* What a graph's nodes, edges and paths weigh in one metric. Every output shows these numbers. */
#ifndef KMAG_GRAPH_WEIGHTS_H
#define KMAG_GRAPH_WEIGHTS_H

#include "graph/path-sums.h"

/* For a metric per stack, a node or an edge weighs all that lies beneath it too. 0 is unknown. */
struct weights {
	const struct metric *metric;
	u64 total; /* on the selected CPUs, contexts and paths */
	u64 *nodes, *edges;
	u64 *nodes_before, *edges_before; /* in a diff; otherwise all 0 */
	/* For each edge, what pictures prune by. Unlike a weight it may be an estimate. */
	u64 *ranks;
	struct path_sums paths;
	bool owns_paths; /* if not, they are the graph's, or those of the weights that were copied */
};

void weights_init(struct weights *weights, const struct graph *graph, const struct metric *metric);
void weights_of_graph(struct weights *weights, const struct graph *graph,
		      const struct selection *selection, const struct metric *metric);
void weights_copy(struct weights *copy, const struct weights *weights, const struct graph *graph);
void weights_free(struct weights *weights);

#endif
