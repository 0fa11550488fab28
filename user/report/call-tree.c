// SPDX-License-Identifier: GPL-2.0-only
#include "graph/diff.h"
#include "graph/forest.h"
#include "report/call-tree.h"

static int heaviest_first(const void *left, const void *right, void *tree_nodes)
{
	const struct tree_node *a = (struct tree_node *)tree_nodes + *(const u32 *)left;
	const struct tree_node *b = (struct tree_node *)tree_nodes + *(const u32 *)right;

	return CMP(b->inclusive + b->inclusive_before, a->inclusive + a->inclusive_before) ?:
		       CMP(b->handoffs, a->handoffs)					   ?:
		       node_cmp(a->node, b->node);
}

/* Sort the tree's nodes, and compute their depths and the totals. */
static void arrange(struct call_tree *tree)
{
	u32 nr = tree->nodes.nr, *position;
	u32 *parents = xcalloc(nr, sizeof(*parents)), *by_rank = xcalloc(nr, sizeof(*by_rank));
	struct tree_node *old = tree->nodes.at, *sorted = xcalloc(nr, sizeof(*sorted));

	for (u32 i = 0; i < nr; i++) {
		parents[i] = old[i].parent;
		by_rank[i] = i;
	}
	qsort_r(by_rank, nr, sizeof(*by_rank), heaviest_first, old);
	position = depth_first_order(parents, by_rank, nr);
	for (u32 i = 0; i < nr; i++) {
		struct tree_node *tree_node = &sorted[position[i]];

		*tree_node = old[i];
		if (tree_node->parent == NONE) {
			tree_node->depth = 0;
			tree->total += tree_node->inclusive;
			tree->total_before += tree_node->inclusive_before;
		} else {
			tree_node->parent = position[tree_node->parent];
			tree_node->depth = sorted[tree_node->parent].depth + 1;
		}
	}
	tree->nodes.at = sorted;
	tree->nodes.room = nr;
	free(old);
	free(position);
	free(by_rank);
	free(parents);
}

static void add_to_tree_node(struct tree_node *tree_node, const struct graph *graph, u32 id,
			     bool is_new)
{
	const struct path_node *path_node = &graph->path_nodes.at[id];
	struct position at = call_position(graph, path_node->site, path_node->frame);

	tree_node->at = is_new || (at.file == tree_node->at.file && at.line == tree_node->at.line) ?
				at :
				(struct position){};
	tree_node->kinds |= path_node->kinds;
	*(path_node_is_handoff(path_node) ? &tree_node->handoffs : &tree_node->calls) +=
		path_node->calls;
	if (!path_node_is_handoff(path_node) && graph->path_node_of[path_node->chain] == id)
		tree_node->ns += graph->profile->chains.at[path_node->chain].ns;
}

/* Add a tree node for each path of functions. Returns for each whether it is selected itself. */
static bool *merge_path_nodes(struct call_tree *tree, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	u32 *tree_node_of = xcalloc(graph->path_nodes.nr, sizeof(*tree_node_of));
	bool *wanted = xcalloc(graph->path_nodes.nr, sizeof(*wanted));
	u64 *beyond = xcalloc(graph->path_nodes.nr, sizeof(*beyond));
	bool narrowed = selection_narrows_functions(view->selection);
	struct keymap ids = {};

	/* The calls that --depth cuts off still count for the last path node that it keeps. */
	vec_for_each(path_node, &graph->path_nodes)
		if (!path_node->kept && path_node->parent != NONE)
			beyond[path_node->parent] += path_node->inclusive;
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		const struct node *node = &graph->nodes.at[path_node->node];
		u32 parent = path_node->parent == NONE ? NONE : tree_node_of[path_node->parent], id;
		bool is_new;

		tree_node_of[i] = path_node->kept ? parent : NONE;
		if (!path_node->kept || node_marks(view, node)->hidden)
			continue;
		id = tree_node_of[i] = keymap_add(&ids, KEY(parent, path_node->node,
							    path_node_is_handoff(path_node)));
		is_new = id == tree->nodes.nr;
		if (is_new)
			vec_push(&tree->nodes, { .parent = parent, .node = node });
		add_to_tree_node(&tree->nodes.at[id], graph, i, is_new);
		if (narrowed && !node_marks(view, node)->selected)
			continue;
		tree->nodes.at[id].own += path_node->own;
		tree->nodes.at[id].period += path_node->own ? path_node->period : 0;
		tree->nodes.at[id].inclusive += path_node->own + (narrowed ? 0 : beyond[i]);
		wanted[id] |= path_node->calls || path_node->inclusive ||
			      node_marks(view, node)->is_origin;
	}
	keymap_free(&ids);
	free(beyond);
	free(tree_node_of);
	return wanted;
}

/* Keep the wanted tree nodes that have enough calls, and those that lead to them. */
static void prune(struct call_tree *tree, bool *wanted, u64 min_calls)
{
	struct tree_node *tree_nodes = tree->nodes.at;
	u32 *moved = xcalloc(tree->nodes.nr, sizeof(*moved)), nr = 0;

	for (u32 i = tree->nodes.nr; i--;) {
		u32 parent = tree_nodes[i].parent;

		wanted[i] &= tree_nodes[i].inclusive + tree_nodes[i].handoffs >= min_calls;
		if (parent == NONE)
			continue;
		tree_nodes[parent].inclusive += tree_nodes[i].inclusive;
		wanted[parent] |= wanted[i];
	}
	for (u32 i = 0; i < tree->nodes.nr; i++) {
		u32 parent = tree_nodes[i].parent;

		wanted[i] &= parent == NONE || wanted[parent];
		if (!wanted[i])
			continue;
		tree_nodes[nr] = tree_nodes[i];
		tree_nodes[nr].parent = parent == NONE ? NONE : moved[parent];
		moved[i] = nr++;
	}
	tree->nodes.nr = nr;
	free(moved);
}

void tree_compose(struct call_tree *tree, const struct graph_view *view)
{
	bool *wanted;

	*tree = (struct call_tree){};
	wanted = merge_path_nodes(tree, view);
	prune(tree, wanted, view->selection->min_calls);
	free(wanted);
	arrange(tree);
}

/* @scale is 0 for the tree from before. */
static void add_side(struct call_tree *diff, struct keymap *ids, const struct call_tree *side,
		     double scale)
{
	u32 *match_of = xcalloc(side->nodes.nr, sizeof(*match_of));

	for (u32 i = 0; i < side->nodes.nr; i++) {
		const struct tree_node *tree_node = &side->nodes.at[i];
		u32 parent = tree_node->parent == NONE ? NONE : match_of[tree_node->parent];
		struct tree_node *match;

		if (tree_node->handoffs)
			continue;
		match_of[i] = keymap_add(ids, KEY(parent, KEY_PTR(tree_node->node->name)));
		if (match_of[i] == diff->nodes.nr)
			vec_push(&diff->nodes, { .parent = parent });
		match = &diff->nodes.at[match_of[i]];
		match->node = tree_node->node;
		match->kinds |= tree_node->kinds;
		match->inclusive_before += scale ? 0 : tree_node->inclusive;
		if (!scale)
			continue;
		match->calls += scaled_count(tree_node->calls, scale);
		match->own += scaled_count(tree_node->own, scale);
		match->inclusive += scaled_count(tree_node->inclusive, scale);
	}
	free(match_of);
}

void tree_diff(struct call_tree *diff, const struct call_tree *before,
	       const struct call_tree *after, bool normalize)
{
	struct keymap ids = {};

	*diff = (struct call_tree){};
	add_side(diff, &ids, before, 0);
	add_side(diff, &ids, after,
		 normalize ? (double)MAX(before->total, 1) / (double)MAX(after->total, 1) : 1);
	keymap_free(&ids);
	arrange(diff);
}

void tree_free(struct call_tree *tree)
{
	vec_free(&tree->nodes);
}
