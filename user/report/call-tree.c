// SPDX-License-Identifier: GPL-2.0-only
#include "graph/forest.h"
#include "graph/view-sums.h"
#include "report/call-tree.h"

static int heaviest_first(const void *left, const void *right, void *tree_nodes)
{
	const struct tree_node *a = (struct tree_node *)tree_nodes + *(const u32 *)left;
	const struct tree_node *b = (struct tree_node *)tree_nodes + *(const u32 *)right;

	return CMP(b->inclusive + b->inclusive_before, a->inclusive + a->inclusive_before) ?:
		       CMP(b->handoffs, a->handoffs)					   ?:
		       node_cmp(a->node, b->node);
}

static void renumber(struct call_tree *tree, const u32 *moved, u32 nr_paths)
{
	for (u32 i = 0; i < nr_paths; i++)
		if (tree->node_of[i] != NONE)
			tree->node_of[i] = moved[tree->node_of[i]];
}

/* Sort the tree's nodes, and compute their depths and the totals. */
static void arrange(struct call_tree *tree, u32 nr_paths)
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
	renumber(tree, position, nr_paths);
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
}

static bool is_in_tree(const struct graph_view *view, const struct path_node *path_node)
{
	return path_node->kept && !view->nodes[path_node->node].hidden;
}

static bool is_selected(const struct graph_view *view, const struct path_node *path_node)
{
	return is_in_tree(view, path_node) && (view->nodes[path_node->node].selected ||
					       !selection_narrows_functions(view->selection));
}

/* Return the root for the task of @path_node, or NONE. Other tools make a task a frame already. */
static u32 task_root(struct call_tree *tree, struct keymap *ids, const struct graph *graph,
		     const struct path_node *path_node)
{
	u32 id;

	if (path_node->task == NONE || graph->nodes.at[path_node->task].on_path)
		return NONE;
	id = keymap_add(ids, KEY(NONE, path_node->task));
	if (id == tree->nodes.nr)
		vec_push(&tree->nodes,
			 { .parent = NONE, .node = &graph->nodes.at[path_node->task] });
	return id;
}

static bool has_weight(const struct graph_view *view, u32 id)
{
	const struct path_node *path_node = &view->graph->path_nodes.at[id];

	if (graph_view_is_timed(view))
		return view->weights.paths.inclusive[id];
	return path_node->calls || view->graph->path_counts.inclusive[id] ||
	       view->nodes[path_node->node].is_origin;
}

/* Add a tree node for each path of functions. Returns for each whether it is selected itself. */
static bool *merge_path_nodes(struct call_tree *tree, const struct graph_view *view, bool by_task)
{
	const struct graph *graph = view->graph;
	bool *wanted = xcalloc(graph->path_nodes.nr + graph->nodes.nr, sizeof(*wanted));
	__cleanup(keymap_free) struct keymap ids = {};

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 parent = path_node->parent == NONE ? NONE : tree->node_of[path_node->parent],
		    id;
		bool is_new;

		/* A backtrace that --depth has cut must not go on at the next one up the stack. */
		tree->node_of[i] = path_node->kept || !view->selection->above.nr ? parent : NONE;
		if (!is_in_tree(view, path_node))
			continue;
		if (parent == NONE && by_task)
			parent = task_root(tree, &ids, graph, path_node);
		id = keymap_add(&ids,
				KEY(parent, path_node->node, path_node_is_handoff(path_node)));
		is_new = id >= tree->nodes.nr;
		if (is_new)
			vec_push(&tree->nodes,
				 { .parent = parent, .node = &graph->nodes.at[path_node->node] });
		add_to_tree_node(&tree->nodes.at[id], graph, i, is_new);
		tree->node_of[i] = id;
		wanted[id] |= is_selected(view, path_node) && has_weight(view, i);
	}
	return wanted;
}

/*
 * Return for each path node the one that the tree shows its value in, or NONE. A call counts
 * only for its own function, or beyond --depth for the last one kept. A sample or a nanosecond
 * counts for the nearest selected function on its stack.
 */
static u32 *find_takers(const struct graph_view *view, const struct metric *metric)
{
	const struct graph *graph = view->graph;
	u32 *takers = xcalloc(graph->path_nodes.nr, sizeof(*takers));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		bool passes_up =
			metric_is_per_stack(metric) ||
			(!path_node->kept && !selection_narrows_functions(view->selection));

		if (is_selected(view, path_node))
			takers[i] = i;
		else
			takers[i] = passes_up && path_node->parent != NONE ?
					    takers[path_node->parent] :
					    NONE;
	}
	return takers;
}

/* Return for each path node the tree node that shows its time, or NONE. The caller frees them. */
u32 *tree_holders(const struct call_tree *tree, const struct graph_view *view)
{
	__autofree u32 *takers = find_takers(view, &metric_time);
	u32 *holders = find_adders(view->graph);

	for (u32 i = 0; i < view->graph->path_nodes.nr; i++) {
		u32 taker = holders[i] == NONE ? NONE : takers[holders[i]];

		holders[i] = taker == NONE ? NONE : tree->node_of[taker];
	}
	return holders;
}

/* Return the inclusive value of each tree node in @metric. The caller frees the array. */
u64 *tree_weigh(const struct call_tree *tree, const struct graph_view *view,
		const struct metric *metric)
{
	__cleanup(path_sums_free) struct path_sums sums = {};
	__autofree u32 *takers = find_takers(view, metric);
	u64 *inclusive = xcalloc(tree->nodes.nr, sizeof(*inclusive));

	path_sums_init(&sums, view->graph, view->selection, metric);
	for (u32 i = 0; i < view->graph->path_nodes.nr; i++)
		if (takers[i] != NONE && tree->node_of[takers[i]] != NONE)
			inclusive[tree->node_of[takers[i]]] += sums.own[i];
	for (u32 i = tree->nodes.nr; i--;)
		if (tree->nodes.at[i].parent != NONE)
			inclusive[tree->nodes.at[i].parent] += inclusive[i];
	return inclusive;
}

/* Keep the wanted tree nodes that have enough calls, and those that lead to them. */
static void prune(struct call_tree *tree, const struct graph_view *view, bool *wanted)
{
	struct tree_node *tree_nodes = tree->nodes.at;
	__autofree u64 *calls = tree_weigh(tree, view, view->graph->metric);
	__autofree u32 *moved = xcalloc(tree->nodes.nr, sizeof(*moved));
	u32 nr = 0;

	if (!tree_nodes)
		return;
	for (u32 i = tree->nodes.nr; i--;) {
		wanted[i] &= calls[i] + tree_nodes[i].handoffs >= view->selection->min_calls;
		if (tree_nodes[i].parent != NONE)
			wanted[tree_nodes[i].parent] |= wanted[i];
	}
	for (u32 i = 0; i < tree->nodes.nr; i++) {
		u32 parent = tree_nodes[i].parent;

		wanted[i] &= parent == NONE || wanted[parent];
		moved[i] = parent == NONE ? NONE : moved[parent];
		if (!wanted[i])
			continue;
		tree_nodes[nr] = tree_nodes[i];
		tree_nodes[nr].parent = moved[i];
		moved[i] = nr++;
	}
	tree->nodes.nr = nr;
	renumber(tree, moved, view->graph->path_nodes.nr);
}

static void take_weights(struct call_tree *tree, const struct graph_view *view)
{
	__autofree u64 *inclusive = tree_weigh(tree, view, view->weights.metric);

	for (u32 i = 0; i < tree->nodes.nr; i++) {
		struct tree_node *tree_node = &tree->nodes.at[i];

		tree_node->own = tree_node->inclusive = inclusive[i];
		if (tree_node->parent != NONE)
			tree->nodes.at[tree_node->parent].own -= inclusive[i];
	}
}

static void compose(struct call_tree *tree, const struct graph_view *view, bool by_task);

/* Paths match by the diff's functions, and have the scale of its graph. */
static void add_side(struct call_tree *diff, struct keymap *ids, const struct graph_view *view,
		     enum side which)
{
	const struct diff_side *side = &view->sides[which];
	__cleanup(tree_free) struct call_tree tree = {};
	__autofree u32 *match_of = NULL;

	compose(&tree, side->view, false);
	match_of = xcalloc(tree.nodes.nr, sizeof(*match_of));
	for (u32 i = 0; i < tree.nodes.nr; i++) {
		const struct tree_node *tree_node = &tree.nodes.at[i];
		u32 parent = tree_node->parent == NONE ? NONE : match_of[tree_node->parent];
		u32 node = side->node_of[tree_node->node - side->view->graph->nodes.at];
		struct tree_node *match;

		if (tree_node->handoffs)
			continue;
		match_of[i] = keymap_add(ids, KEY(parent, node));
		if (match_of[i] >= diff->nodes.nr)
			vec_push(&diff->nodes,
				 { .parent = parent, .node = &view->graph->nodes.at[node] });
		match = &diff->nodes.at[match_of[i]];
		match->kinds |= tree_node->kinds;
		*(which == SIDE_BEFORE ? &match->inclusive_before : &match->inclusive) +=
			scaled_weight(tree_node->inclusive, side->scale);
	}
}

static void compose(struct call_tree *tree, const struct graph_view *view, bool by_task)
{
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree bool *wanted = NULL;

	*tree = (struct call_tree){ .node_of = xcalloc(view->graph->path_nodes.nr, sizeof(u32)) };
	if (view->sides) {
		add_side(tree, &ids, view, SIDE_BEFORE);
		add_side(tree, &ids, view, SIDE_AFTER);
	} else {
		wanted = merge_path_nodes(tree, view, by_task);
		prune(tree, view, wanted);
		take_weights(tree, view);
	}
	arrange(tree, view->graph->path_nodes.nr);
}

void tree_compose(struct call_tree *tree, const struct graph_view *view)
{
	compose(tree, view, view->graph->profile->roots_are_tasks);
}

/* With a root for each task that is known, in any recording. A diff has no such roots. */
void tree_compose_by_task(struct call_tree *tree, const struct graph_view *view)
{
	compose(tree, view, true);
}

void tree_free(struct call_tree *tree)
{
	vec_free(&tree->nodes);
	free(tree->node_of);
}
