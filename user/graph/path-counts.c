// SPDX-License-Identifier: GPL-2.0-only
/* Gives the path nodes of a graph their counts, as far as the selection keeps them. */
#include "graph/builder.h"
#include "graph/path-sums.h"

static void add_chain_counts(struct graph *graph, const struct selection *selection)
{
	const struct profile *profile = graph->profile;

	vec_for_each(count, &profile->chain_counts) {
		u32 id = graph->path_node_of[count->chain];
		struct path_node *path_node;

		if (id == NONE || !selection_has_chain_count(selection, profile, count))
			continue;
		path_node = &graph->path_nodes.at[id];
		/* Going on to f.part.0 is no second call of f, but a sample may end there. */
		if (metric_is_per_stack(graph->metric) ||
		    (path_node->chain == count->chain && !(path_node->kinds & EDGE_UNCOUNTED)))
			path_node->calls += count->calls;
		path_node->period += count->period;
	}
}

/* The caller frees the array. */
static struct path_marks *mark_paths(const struct graph *graph, const struct selection *selection)
{
	struct path_marks *paths = xcalloc(graph->path_nodes.nr, sizeof(*paths));
	__autofree struct function_marks *nodes = xcalloc(graph->nodes.nr, sizeof(*nodes));
	__autofree bool *calls_beneath = xcalloc(graph->path_nodes.nr, sizeof(*calls_beneath));

	for (u32 i = 0; graph->on_paths && i < graph->nodes.nr; i++)
		nodes[i] =
			selection_mark_function(selection, node_function_id(&graph->nodes.at[i]));
	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		bool is_call = !path_node_is_handoff(path_node);
		/* A path may have run only on CPUs or in contexts that are not selected. */
		bool ran = path_node->calls || calls_beneath[i];

		paths[i] =
			(struct path_marks){ path_node->parent,
					     .is_under = nodes[path_node->node].is_under && is_call,
					     .is_above = nodes[path_node->node].is_above && ran };
		if (path_node->parent != NONE)
			calls_beneath[path_node->parent] |= ran && is_call;
	}
	selection_mark_paths(selection, paths, graph->path_nodes.nr);
	return paths;
}

/* With --above, only the named functions count. Samples beneath such a function become its own. */
static void count_goals_only(struct graph *graph, const struct path_marks *marks)
{
	for (u32 i = graph->path_nodes.nr; i--;) {
		struct path_node *path_node = &graph->path_nodes.at[i];

		if (marks[i].is_goal)
			continue;
		if (path_node->parent != NONE && metric_is_per_stack(graph->metric)) {
			graph->path_nodes.at[path_node->parent].own += path_node->own;
			graph->path_nodes.at[path_node->parent].period += path_node->period;
		}
		path_node->own = 0;
	}
}

/* Call this after the hand-offs have been added. */
void count_paths(struct graph *graph, const struct selection *selection)
{
	__autofree struct path_marks *marks = NULL;

	add_chain_counts(graph, selection);
	marks = mark_paths(graph, selection);
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		struct path_node *path_node = &graph->path_nodes.at[i];

		path_node->kept = marks[i].kept;
		path_node->own = path_node_is_handoff(path_node) ? 0 : path_node->calls;
	}
	if (selection->above.nr)
		count_goals_only(graph, marks);
	for (u32 i = graph->path_nodes.nr; i--;) {
		struct path_node *path_node = &graph->path_nodes.at[i];

		path_node->inclusive += path_node->own;
		if (path_node->parent != NONE)
			graph->path_nodes.at[path_node->parent].inclusive += path_node->inclusive;
	}
}

/* In a recursion only the outermost call counts, or a function could exceed the total. */
void count_inclusive(struct graph *graph)
{
	__autofree bool *outermost = find_outermost(graph, NULL, graph->nodes.nr);

	vec_for_each(path_node, &graph->path_nodes)
		if (outermost[path_node - graph->path_nodes.at])
			graph->nodes.at[path_node->node].inclusive += path_node->inclusive;
	/* A sample counts once for a function, however many of the function's edges it passes. */
	vec_for_each(node, &graph->nodes)
		if (metric_is_per_stack(graph->metric) && node->host == NONE)
			node->calls = node->inclusive;
}
