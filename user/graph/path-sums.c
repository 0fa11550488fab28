// SPDX-License-Identifier: GPL-2.0-only
#include "graph/forest.h"
#include "graph/path-sums.h"

/* The path nodes in depth-first order. The caller frees the array. */
static u32 *walk_order(const struct graph *graph)
{
	u32 nr = graph->path_nodes.nr, *order = xcalloc(nr, sizeof(*order));
	__autofree u32 *parents = xcalloc(nr, sizeof(*parents));
	__autofree u32 *position = NULL;

	for (u32 i = 0; i < nr; i++)
		parents[i] = graph->path_nodes.at[i].parent;
	position = depth_first_order(parents, NULL, nr);
	for (u32 i = 0; i < nr; i++)
		order[position[i]] = i;
	return order;
}

static u32 group_at(const struct path_node *path_node, const u32 *group_of)
{
	if (!path_node->kept)
		return NONE;
	return group_of ? group_of[path_node->node] : path_node->node;
}

/*
 * Return for each path node whether it is kept, and the first of its group on its path. The
 * inclusive values of those add up to the group's, with nothing counted twice. @group_of has
 * each node's group, or NONE; without it each node is a group. The caller frees the array.
 */
bool *find_outermost(const struct graph *graph, const u32 *group_of, u32 nr_groups)
{
	const struct path_node *paths = graph->path_nodes.at;
	bool *outermost = xcalloc(graph->path_nodes.nr, sizeof(*outermost));
	__autofree bool *on_path = xcalloc(nr_groups, sizeof(*on_path));
	__autofree u32 *order = walk_order(graph);
	u32 at = NONE;

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		u32 group = group_at(&paths[order[i]], group_of);

		for (; at != paths[order[i]].parent; at = paths[at].parent)
			if (outermost[at])
				on_path[group_at(&paths[at], group_of)] = false;
		at = order[i];
		if (group != NONE && !on_path[group])
			outermost[at] = on_path[group] = true;
	}
	return outermost;
}
