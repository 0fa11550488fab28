// SPDX-License-Identifier: GPL-2.0-only
/* Gives the path nodes of a graph their counts, as far as the selection keeps them. */
#include "graph/builder.h"
#include "graph/path-sums.h"

static void add_chain_counts(struct graph *graph, const struct selection *selection)
{
	for (u32 i = 0; i < graph->profile->chains.nr; i++) {
		u32 id = graph->path_node_of[i];

		if (id != NONE && (metric_is_per_stack(graph->metric) || is_call_of(graph, id, i)))
			graph->path_nodes.at[id].calls +=
				selection_count_chain(selection, graph->profile, i);
	}
}

static void note_time(struct path_value item, void *context)
{
	struct path_node *path_nodes = ((struct graph *)context)->path_nodes.at;

	for (u32 id = item.path_node; id != NONE && !path_nodes[id].has_time;
	     id = path_nodes[id].parent)
		path_nodes[id].has_time = true;
}

/* Time can lie on paths without a counted call. Call this before count_paths(). */
void mark_timed_paths(struct graph *graph, const struct selection *selection)
{
	vec_for_each(path_node, &graph->path_nodes)
		path_node->adds = true;
	for_each_path_value(graph, selection, &metric_time, note_time, graph);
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
		bool ran = path_node->calls || path_node->has_time || calls_beneath[i];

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

/* Call this after the hand-offs have been added. */
void count_paths(struct graph *graph, const struct selection *selection)
{
	struct path_sums *sums = &graph->path_counts;
	__autofree struct path_marks *marks = NULL;
	__autofree u64 *of_nodes = NULL;

	add_chain_counts(graph, selection);
	marks = mark_paths(graph, selection);
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		graph->path_nodes.at[i].kept = marks[i].kept;
		graph->path_nodes.at[i].adds = !selection->above.nr || marks[i].is_goal;
	}
	graph->walk_order = path_walk_order(graph);
	path_sums_init(sums, graph, selection, graph->metric);
	of_nodes = sum_paths_by_node(graph, sums->inclusive);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		graph->nodes.at[i].inclusive = of_nodes[i];
}

/*
 * A sample counts once for a function or an edge, however often its stack has it. Unlike a
 * call, it also counts for a function that is inlined, or has left the stack by a tail call.
 */
void count_samples_once(struct graph *graph)
{
	__autofree u64 *of_edges = sum_paths_by_edge(graph, graph->path_counts.inclusive);

	for (u32 i = 0; i < graph->edges.nr; i++)
		graph->edges.at[i].calls = graph->edges.at[i].traffic = of_edges[i];
	vec_for_each(node, &graph->nodes)
		node->calls = node->inclusive;
}
