/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call graph of a profile, in terms of the source: tail calls are repaired, and the
 * compiler's clones are folded into their function.
 *
 * A graph does not change once it is built. What a selection keeps of it, and what its nodes
 * and edges weigh, is in a struct graph_view.
 */
#ifndef KMAG_GRAPH_GRAPH_H
#define KMAG_GRAPH_GRAPH_H

#include "model/metric.h"
#include "model/selection.h"

/* The made-up caller of the paths that --under and --above keep. It is never shown. */
#define NAME_OUTSIDE "[outside]"

typedef VEC(const struct graph_edge *) edge_list;

/* A function of the source. */
struct node {
	const char *name;
	const char *module; /* NULL for code outside vmlinux and the modules */
	const char *aliases; /* as in struct function */
	struct position defined;
	bool resolved; /* it was looked up in a debug file, though perhaps without a result */
	bool from_code; /* that file had no DWARF */
	bool on_path; /* some path node has it, kept or not */
	u32 host; /* the node that it is inlined into, or NONE */
	u64 calls; /* in the graph's metric; 0 if it ran uncounted */
	u64 inclusive; /* with chains: its calls and all those beneath it */
	edge_list in, out; /* by their traffic, the most first */
};

enum edge_kinds {
	EDGE_TAIL = BIT(0),
	EDGE_INDIRECT = BIT(1),
	EDGE_STATIC = BIT(2),
	EDGE_UNCERTAIN = BIT(3), /* as recorded, but it may be another function's tail call */
	EDGE_INLINED = BIT(4),
	EDGE_UNSEEN = BIT(5), /* to a function that was not hooked, or not on the sampled stack */
	EDGE_UNPROVEN = BIT(6), /* the caller ran and its code has this call; no more is known */
	EDGE_HANDOFF = BIT(7), /* not a call: the caller queued or woke the callee */
};

/* These edges count no call of their callee. Their number is that of the calls they lead to. */
#define EDGE_UNCOUNTED (EDGE_INLINED | EDGE_UNSEEN | EDGE_HANDOFF)

/*
 * The part of a graph edge that comes from one site in one context, on all selected CPUs. In a
 * graph whose edges come from its paths, it is the part of one path.
 */
struct site_edge {
	u32 edge;
	u32 pair; /* the profile's pair that these calls come from, or NONE */
	u32 path_node; /* only in a graph whose edges come from its paths */
	enum kmag_context context;
	u32 site;
	u32 frame; /* the site's frame whose line makes this call, or NONE */
	u32 kinds;
	u64 calls;
};

/* The sum of all site edges from one node to another. */
struct graph_edge {
	u32 from;
	u32 to;
	u64 calls; /* the counted ones */
	u64 handoffs;
	/* of all its site edges, counted or not; partly an estimate, so it only ranks edges */
	u64 traffic;
	u32 kinds; /* of any of its site edges, but unproven only if all are */
	u32 contexts;
};

/*
 * A function on a call path, after tail-call repair. Each chain of the profile has one, and
 * one more for each inlined or unhooked function that lies between it and its parent.
 */
struct path_node {
	u32 parent; /* an earlier path node, or NONE */
	u32 node;
	u32 chain;
	u32 site; /* or NONE, like @frame */
	u32 frame;
	u32 kinds;
	u32 sleeper; /* for a wake-up, the path node in which the woken task goes on; else NONE */
	u32 edge; /* that leads to it, in a graph whose edges come from its paths; or NONE */
	u32 task; /* a node without edges that has the name of its chain's task, or NONE */
	bool has_time; /* it or one beneath it has a sample or a wait, in a weighable graph */
	bool kept; /* by --under, --above and --depth */
	bool adds; /* to the sums of its ancestors: with --above, only the named functions do */
	u64 calls; /* on the selected CPUs and contexts; for a hand-off, how many there were */
};

/* Each has a value for each path node. */
struct path_sums {
	u64 *own; /* without what lies beneath the path node */
	u64 *inclusive;
};

struct graph {
	const struct profile *profile;
	const struct metric *metric; /* of all the counts */
	bool is_diff;
	bool on_paths; /* it has only the calls on the paths that --under and --above keep */
	bool counts_chains; /* its calls are those of the profile's chains, and not of its edges */

	u32 *node_of; /* for each function of the profile */
	u32 *path_node_of; /* for each chain of the profile; may be NONE */
	VEC(struct node) nodes;
	VEC(struct graph_edge) edges;
	VEC(struct site_edge) site_edges;
	VEC(struct path_node) path_nodes; /* none without chains */
	struct path_sums path_counts; /* in @metric */
	u32 *walk_order; /* the path nodes, depth first */
	struct keymap edge_ids;
};

/* Only for the code that builds a graph. graph_connect() comes last. */
struct graph_edge *graph_add_edge(struct graph *graph, u32 from, u32 to);
void graph_add_site_edge(struct graph *graph, u32 from, u32 to, struct site_edge site_edge);
void graph_connect(struct graph *graph);

void graph_free(struct graph *graph);
void path_sums_free(struct path_sums *sums);

const struct graph_edge *graph_find_edge(const struct graph *graph, u32 from, u32 to);
struct position call_position(const struct graph *graph, u32 site, u32 frame);
struct position site_edge_position(const struct graph *graph, const struct site_edge *site_edge);
u32 path_node_caller(const struct graph *graph, const struct path_node *path_node);
u32 site_edge_kinds(const struct site *site);
const char *kinds_text(u32 kinds);
int node_cmp(const struct node *a, const struct node *b);
int edge_cmp(const struct graph *graph, const struct graph_edge *a, const struct graph_edge *b);

/* The name of a node's group. It is interned, or NULL if unknown. */
typedef const char *node_group_fn(const struct node *node);
node_group_fn node_file, node_dir, node_module;

static inline bool node_has_edges(const struct node *node)
{
	return node->in.nr || node->out.nr;
}

static inline struct function_id node_function_id(const struct node *node)
{
	return (struct function_id){ node->name, node->module, node->defined.file, node->aliases };
}

static inline const struct node *edge_caller(const struct graph *graph,
					     const struct graph_edge *edge)
{
	return &graph->nodes.at[edge->from];
}

static inline const struct node *edge_callee(const struct graph *graph,
					     const struct graph_edge *edge)
{
	return &graph->nodes.at[edge->to];
}

/* A plain call sets no bit in the kinds, so the count must be checked too. */
static inline bool edge_only_hands_off(const struct graph_edge *edge)
{
	return edge->kinds == EDGE_HANDOFF && !edge->calls;
}

static inline u64 counted_calls(const struct site_edge *site_edge)
{
	return site_edge->kinds & EDGE_UNCOUNTED ? 0 : site_edge->calls;
}

/* Going on to f.part.0 is no second call of f, so not every chain of a path node counts. */
static inline bool is_call_of(const struct graph *graph, u32 id, u32 chain)
{
	const struct path_node *path_node = &graph->path_nodes.at[id];

	return path_node->chain == chain && !(path_node->kinds & EDGE_UNCOUNTED);
}

/* Return @value * @numerator / @denominator, rounded down, with no overflow on the way. */
static inline u64 scaled(u64 value, u64 numerator, u64 denominator)
{
	return (unsigned __int128)value * numerator / denominator;
}

static inline bool path_node_is_handoff(const struct path_node *path_node)
{
	return path_node->kinds & EDGE_HANDOFF;
}

#endif
