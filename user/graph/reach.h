/* SPDX-License-Identifier: GPL-2.0-only */
/* Distances in a graph without paths, for --under and --above. */
#ifndef KMAG_GRAPH_REACH_H
#define KMAG_GRAPH_REACH_H

#include "graph/graph.h"

/*
 * Return for each node the fewest calls in @context between it and a function that matches
 * @globs, going @down or up from that function; or NONE. Without globs all are 0. The caller
 * frees it.
 */
u32 *reach_from(const struct graph *graph, const string_list *globs, bool down,
		enum kmag_context context);

#endif
