// SPDX-License-Identifier: GPL-2.0-only
#include "graph/forest.h"
#include "graph/importance.h"
#include "report/changed-paths.h"

struct path_finder {
	const struct graph_view *diff;
	changed_function_list found; /* breadth first */
	bool *is_found; /* for each node */
	u64 *scores; /* for each item of @found */
};

/* Returns 1 for a function that is new, -1 for one that is gone, and else 0. */
static int presence(const struct graph_view *diff, u32 id)
{
	if (!diff->nodes[id].listed)
		return 0;
	return !diff->weights.nodes_before[id] - !diff->weights.nodes[id];
}

static bool continues_path(const struct graph_view *diff, const struct graph_edge *edge)
{
	return edge->from != edge->to && !edge_only_hands_off(edge) &&
	       presence(diff, edge->from) == presence(diff, edge->to);
}

static bool is_top(const struct graph_view *diff, const struct node *node)
{
	vec_for_each(edge, &node->in)
		if (continues_path(diff, *edge))
			return false;
	return true;
}

static void add(struct path_finder *f, u32 node, u32 parent, const struct graph_edge *edge)
{
	f->is_found[node] = true;
	vec_push(&f->found, { node, parent, edge, 1 });
}

static void add_path(struct path_finder *f, u32 top)
{
	const struct node *nodes = f->diff->graph->nodes.at;
	u32 next = f->found.nr;

	add(f, top, NONE, nodes[top].in.nr ? nodes[top].in.at[0] : NULL);
	for (; next < f->found.nr; next++)
		vec_for_each(edge, &nodes[f->found.at[next].node].out)
			if (continues_path(f->diff, *edge) && !f->is_found[(*edge)->to])
				add(f, (*edge)->to, next, *edge);
}

static int by_name(const void *left, const void *right, void *nodes)
{
	return node_cmp((struct node *)nodes + *(const u32 *)left,
			(struct node *)nodes + *(const u32 *)right);
}

static void add_paths(struct path_finder *f)
{
	const struct graph *graph = f->diff->graph;
	__autofree index_list nodes = {};

	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (presence(f->diff, i))
			vec_push(&nodes, i);
	vec_sort_with(&nodes, by_name, graph->nodes.at);
	vec_for_each(id, &nodes)
		if (is_top(f->diff, &graph->nodes.at[*id]))
			add_path(f, *id);
	/* What is left calls itself in a circle. */
	vec_for_each(id, &nodes)
		if (!f->is_found[*id])
			add_path(f, *id);
}

/*
 * By calls, a path matters by how many functions it has: one call that takes another way through
 * ten functions says more than a hundred more calls of an allocator.
 */
static void score(struct path_finder *f)
{
	const struct graph_view *diff = f->diff;

	f->scores = xcalloc(f->found.nr, sizeof(*f->scores));
	for (u32 i = f->found.nr; i--;) {
		const struct changed_function *item = &f->found.at[i];
		const struct node *node = &diff->graph->nodes.at[item->node];

		if (metric_is_per_stack(diff->weights.metric))
			f->scores[i] = node_weight(diff, node) + node_weight_before(diff, node);
		else
			f->scores[i] = is_helper(node) ? 0 : f->scores[i] + 1;
		if (item->parent == NONE)
			continue;
		f->found.at[item->parent].size += item->size;
		f->scores[item->parent] += f->scores[i];
	}
}

static int highest_score_first(const void *left, const void *right, void *scores)
{
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(((u64 *)scores)[b], ((u64 *)scores)[a]) ?: CMP(a, b);
}

/*
 * Return the functions that are new or gone, in depth-first order, with the largest of siblings
 * first. The caller frees the list.
 */
changed_function_list find_changed_paths(const struct graph_view *diff)
{
	struct path_finder f = { diff, .is_found = xcalloc(diff->graph->nodes.nr, sizeof(bool)) };
	__autofree index_list parents = {};
	__autofree index_list by_rank = {};
	__autofree u32 *position = NULL;
	changed_function_list sorted;

	/* A function without samples may have run all the same. */
	if (!metric_is_per_stack(diff->graph->metric))
		add_paths(&f);
	score(&f);
	vec_for_each(item, &f.found) {
		vec_push(&by_rank, parents.nr);
		vec_push(&parents, item->parent);
	}
	vec_sort_with(&by_rank, highest_score_first, f.scores);
	position = depth_first_order(parents.at, by_rank.at, f.found.nr);
	sorted = (changed_function_list){ xcalloc(f.found.nr, sizeof(*sorted.at)), f.found.nr,
					  f.found.nr };
	vec_for_each(item, &f.found) {
		item->parent = item->parent == NONE ? NONE : position[item->parent];
		sorted.at[position[item - f.found.at]] = *item;
	}
	vec_free(&f.found);
	free(f.is_found);
	free(f.scores);
	return sorted;
}
