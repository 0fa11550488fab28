/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call graph of a profile: what selections work on and outputs show.
 *
 * An arc is the calls of one site on one CPU in one context. A link is all the
 * arcs between two nodes.
 */
#ifndef KMAG_PROFILE_GRAPH_H
#define KMAG_PROFILE_GRAPH_H

#include "profile/profile.h"

struct node {
	const char *name;
	const char *module; /* NULL for code outside any object */
	struct position defined;
	bool resolved; /* from a debug file, though perhaps without a result */
	u64 calls;
	bool selected;
	bool hidden;
	bool listed; /* belongs in histograms and reports by function */
	VEC(struct link *) in; /* both with the busiest link first */
	VEC(struct link *) out;
};

struct arc {
	u32 link;
	u32 edge;
	u32 site;
	u64 calls;
};

struct link {
	u32 from;
	u32 to;
	u64 calls;
	u32 contexts;
	bool passes; /* the selection, if hidden nodes are overlooked */
	bool shown;
};

struct graph {
	const struct profile *profile;
	const char *selection; /* in words, or NULL for everything */
	bool narrowed; /* only some functions are selected */
	bool inside; /* links need both ends selected */
	VEC(struct node) nodes;
	VEC(struct arc) arcs;
	VEC(struct link) links;
	struct keymap link_ids;
};

void graph_build(struct graph *graph, const struct profile *profile, const u64 *calls);
void graph_free(struct graph *graph);
const char *graph_title(const struct graph *graph);
int node_cmp(const struct node *a, const struct node *b);
index_list graph_listed(const struct graph *graph);

/* What nodes can be grouped by. Interned, or NULL if unknown. */
const char *node_file(const struct node *node);
const char *node_dir(const struct node *node);
const char *node_module(const struct node *node);

static inline bool graph_wants_pair(const struct graph *graph, u32 from, u32 to)
{
	return graph->nodes.at[from].selected + graph->nodes.at[to].selected > graph->inside;
}

static inline struct node *link_from(const struct graph *graph, const struct link *link)
{
	return &graph->nodes.at[link->from];
}

static inline struct node *link_to(const struct graph *graph, const struct link *link)
{
	return &graph->nodes.at[link->to];
}

#endif
