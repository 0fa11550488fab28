/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of graph_build() share. */
#ifndef KMAG_GRAPH_BUILDER_H
#define KMAG_GRAPH_BUILDER_H

#include "graph/build.h"
#include "graph/tail-calls.h"

/*
 * One edge on the way from a site to its callee, which can pass inlined functions and tail
 * calls.
 */
struct hop {
	u32 from, to; /* nodes */
	u32 site, frame;
	u32 kinds;
};

struct builder {
	struct graph *graph;
	const struct profile *profile;
	u32 style;
	struct repair repair;
	struct keymap node_ids;
	VEC(struct hop) hops;
};

/* nodes.c */
void add_function_nodes(struct builder *b);
u32 named_node(struct builder *b, const char *name);
u32 inlined_node(struct builder *b, u32 host, const struct frame *frame);

/* hops.c: these fill b->hops. */
void expand_site(struct builder *b, u32 site, u32 kinds, u32 callee);
void expand_route(struct builder *b, const struct route *route, u32 callee);

/* path-tree.c */
void add_path_nodes(struct builder *b);
u32 add_path_node(struct builder *b, struct path_node path_node);

/* path-counts.c */
void mark_timed_paths(struct graph *graph, const struct selection *selection);
void count_paths(struct graph *graph, const struct selection *selection);
void count_samples_once(struct graph *graph);

/* handoffs.c */
void add_handoffs(struct builder *b, const struct selection *selection);

#endif
