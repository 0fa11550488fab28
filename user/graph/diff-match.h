/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the functions that two graphs have in common, though they are of different kernels. */
#ifndef KMAG_GRAPH_DIFF_MATCH_H
#define KMAG_GRAPH_DIFF_MATCH_H

#include "graph/view.h"

/* Fill @diff with the nodes and edges of both sides, and tell each side where its own are. */
void match_graphs(struct graph *diff, struct diff_side *sides);

#endif
