/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_GRAPH_REACH_H
#define KMAG_GRAPH_REACH_H

#include "graph/graph.h"

/*
 * For each node, the fewest calls in @context between it and the functions that match, or
 * NONE. Without globs, all are 0. The caller frees the array.
 */
u32 *reach_from(const struct graph *graph, const string_list *globs, bool down,
		enum kmag_context context);

#endif
