/* SPDX-License-Identifier: GPL-2.0-only */
/* The call tree of a view: a tree node for each path of functions. It needs chains. */
#ifndef KMAG_REPORT_CALL_TREE_H
#define KMAG_REPORT_CALL_TREE_H

#include "graph/view.h"

struct tree_node {
	u32 parent; /* an earlier tree node, or NONE */
	u32 depth; /* 0 for a root */
	const struct node *node;
	u32 kinds; /* of the edges that lead to it */
	u64 calls; /* on this path, or samples that ended here; 0 if inlined or not hooked */
	u64 handoffs; /* if not 0, the tree node is a hand-off: a leaf without calls */
	struct position at; /* the line that makes the call, if there is only one */

	/* These are in the view's metric. */
	u64 own; /* with what --depth and --min-calls cut off; 0 if it only leads to the selection */
	u64 inclusive; /* @own of it and of all beneath it */
	u64 inclusive_before; /* in a diff */
};

/* The nodes are in depth-first order, and the heaviest of siblings comes first. */
struct call_tree {
	VEC(struct tree_node) nodes;
	u64 total, total_before; /* of the roots */
	/* For each path node its tree node, or if it has none, its nearest ancestor's; or NONE. */
	u32 *node_of;
};

/* The view's graph must outlive the tree. */
void tree_compose(struct call_tree *tree, const struct graph_view *view);
void tree_compose_by_task(struct call_tree *tree, const struct graph_view *view);
u32 *tree_holders(const struct call_tree *tree, const struct graph_view *view);
u64 *tree_weigh(const struct call_tree *tree, const struct graph_view *view,
		const struct metric *metric);
void tree_free(struct call_tree *tree);

#endif
