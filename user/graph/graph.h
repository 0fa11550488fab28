/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call graph of a profile: what selections work on and outputs show.
 *
 * An arc is the calls of one site on one CPU in one context. A link is all the
 * arcs between two nodes. With chains, steps say on which paths those calls lay.
 */
#ifndef KMAG_GRAPH_GRAPH_H
#define KMAG_GRAPH_GRAPH_H

#include "model/profile.h"

/* The caller of the paths that --under and --above keep. It is never shown. */
#define NAME_OUTSIDE "[outside]"

typedef VEC(struct graph_edge *) edge_list;

struct node {
	const char *name;
	const char *module; /* NULL for code outside any object */
	struct position defined;
	bool resolved; /* from a debug file, though perhaps without a result */
	u32 host; /* the node that it is inlined into, or NONE */
	u64 calls; /* 0 if it ran uncounted */
	u64 calls_before; /* in a diff */
	u64 inclusive; /* with chains: its calls and all those beneath it */
	bool on_path; /* of any step, selected or not */
	bool is_origin; /* of --under or --above */
	bool unreached; /* from there */
	bool selected;
	bool hidden;
	bool listed; /* belongs in histograms and reports by function */
	edge_list in, out; /* with the busiest first */
};

enum edge_kinds {
	EDGE_TAIL = BIT(0),
	EDGE_INDIRECT = BIT(1),
	EDGE_STATIC = BIT(2),
	EDGE_UNCERTAIN = BIT(3), /* as recorded, but it may be somebody's tail call */
	EDGE_INLINED = BIT(4),
	EDGE_UNSEEN = BIT(5), /* to a function that was not hooked, or not on the stack */
	EDGE_UNPROVEN = BIT(6), /* in the code of a function that ran, and no more is known */
	EDGE_HANDOFF = BIT(7), /* not a call: it queued or woke what goes on there */
};

/* These carry the calls of what lies beyond them, and count none of their own. */
#define EDGE_UNCOUNTED (EDGE_INLINED | EDGE_UNSEEN | EDGE_HANDOFF)

struct site_edge {
	u32 edge;
	u32 recorded; /* NONE if the profile has none for it */
	u32 cpu;
	enum kmag_context context;
	u32 site;
	u32 frame; /* of the site, whose line makes this call; or NONE */
	u32 kinds;
	u64 calls;
};

struct graph_edge {
	u32 from;
	u32 to;
	u64 calls;
	u64 calls_before; /* in a diff */
	u64 handoffs;
	u64 flow; /* those and the uncounted; for weighing, never for showing */
	u32 kinds; /* of any of its arcs, but unproven only if all are */
	u32 contexts;
	bool passes; /* the selection, if hidden nodes are overlooked */
	bool shown;
};

/* A function on a path, after repair. A chain has one, and one for each on the way to it. */
struct path_node {
	u32 parent; /* an earlier step, or NONE */
	u32 node;
	u32 chain;
	u32 site; /* or NONE, like @frame */
	u32 frame;
	u32 kinds;
	u32 sleeper; /* for a wake-up, the step that the woken task goes on in; else NONE */
	bool kept; /* by --under and --above */
	u64 calls; /* on the selected CPUs and contexts; the hand-offs if it is one */
	u64 period; /* of those samples */
	u64 own; /* the calls that count for its ancestors: with --above, only that function's */
	u64 inclusive;
};

struct graph {
	const struct profile *profile;
	const char *selection; /* in words, or NULL for everything */
	bool narrowed; /* only some functions are selected */
	bool indirect; /* only calls through pointers are selected */
	bool inside; /* links need both ends selected */
	bool is_diff;
	bool on_paths; /* --under and --above went by steps, and are exact */
	u64 min_calls;
	const char *title;
	/* Every output shows these: what was lost, and what to know when reading it. */
	string_list alerts, remarks;
	u32 *node_of; /* each function of the profile */
	u32 *path_node_of; /* each chain of the profile, or NONE */
	VEC(struct path_node) path_nodes;
	VEC(struct node) nodes;
	VEC(struct site_edge) site_edges;
	VEC(struct graph_edge) edges;
	struct keymap edge_ids;
};

struct graph_edge *graph_add_edge(struct graph *graph, u32 from, u32 to);
void graph_add_site_edge(struct graph *graph, u32 from, u32 to, struct site_edge site_edge);
void graph_connect(struct graph *graph);
void graph_free(struct graph *graph);
const struct graph_edge *graph_find_edge(const struct graph *graph, u32 from, u32 to);
bool site_edge_is_reported(const struct graph *graph, const struct site_edge *site_edge);
struct position call_position(const struct graph *graph, u32 site, u32 frame);
struct position site_edge_position(const struct graph *graph, const struct site_edge *site_edge);
u32 site_edge_kinds(const struct site *site);
const char *kinds_text(u32 kinds);
const char *graph_title(const struct graph *graph);
int node_cmp(const struct node *a, const struct node *b);
index_list graph_listed(const struct graph *graph);

/* What nodes can be grouped by. Interned, or NULL if unknown. */
const char *node_file(const struct node *node);
const char *node_dir(const struct node *node);
const char *node_module(const struct node *node);

/* A plain call has no kind, so the kinds alone do not tell that a link has none. */
static inline bool edge_only_hands_off(const struct graph_edge *edge)
{
	return edge->kinds == EDGE_HANDOFF && !edge->calls;
}

static inline u64 counted_calls(const struct site_edge *site_edge)
{
	return site_edge->kinds & EDGE_UNCOUNTED ? 0 : site_edge->calls;
}

static inline bool graph_wants_pair(const struct graph *graph, u32 from, u32 to)
{
	return graph->nodes.at[from].selected + graph->nodes.at[to].selected > graph->inside;
}

static inline struct node *edge_caller(const struct graph *graph, const struct graph_edge *edge)
{
	return &graph->nodes.at[edge->from];
}

static inline struct node *edge_callee(const struct graph *graph, const struct graph_edge *edge)
{
	return &graph->nodes.at[edge->to];
}

#endif
