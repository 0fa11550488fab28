/* SPDX-License-Identifier: GPL-2.0-only */
/* How much each function matters to the story that a picture tells. */
#ifndef KMAG_GRAPH_IMPORTANCE_H
#define KMAG_GRAPH_IMPORTANCE_H

#include "graph/graph.h"

bool is_helper(const struct node *node);
double *weigh_edges(const struct graph *graph, const bool *folded);
double *weigh_edges_without_helpers(const struct graph *graph);

#endif
