/* SPDX-License-Identifier: GPL-2.0-only */
/* What a graph's nodes, edges and paths weigh in one metric. Pictures prune and colour by these. */
#ifndef KMAG_GRAPH_WEIGHTS_H
#define KMAG_GRAPH_WEIGHTS_H

#include "graph/graph.h"

struct weights {
	const struct metric *metric;
	u64 *nodes; /* for a metric per stack, this includes what lies beneath the node */
	u64 *edges;
	u64 *paths; /* of each path node, without what lies beneath it */
};

void weights_of_counts(struct weights *weights, const struct graph *graph);
int weights_of_metric(struct weights *weights, const struct graph *graph,
		      const struct metric *metric);
void weights_copy(struct weights *copy, const struct weights *weights, const struct graph *graph);
void weights_free(struct weights *weights);

#endif
