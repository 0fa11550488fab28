/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up values over a graph's path nodes, so that each counts once for a group of functions. */
#ifndef KMAG_GRAPH_PATH_SUMS_H
#define KMAG_GRAPH_PATH_SUMS_H

#include "graph/graph.h"

bool *find_outermost(const struct graph *graph, const u32 *group_of, u32 nr_groups);

#endif
