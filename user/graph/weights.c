// SPDX-License-Identifier: GPL-2.0-only
#include "graph/weights.h"

static u64 *zeros(u32 nr)
{
	return xcalloc(nr, sizeof(u64));
}

static u64 *copy_of(const u64 *values, u32 nr)
{
	return memcpy(zeros(nr), values, nr * sizeof(u64));
}

/* Everything weighs 0. This is for a graph without paths, whose maker sets the weights. */
void weights_init(struct weights *weights, const struct graph *graph, const struct metric *metric)
{
	*weights = (struct weights){
		.metric = metric,
		.nodes = zeros(graph->nodes.nr),
		.edges = zeros(graph->edges.nr),
		.nodes_before = zeros(graph->nodes.nr),
		.edges_before = zeros(graph->edges.nr),
		.ranks = zeros(graph->edges.nr),
	};
}

/* @weights must outlive the copy. */
void weights_copy(struct weights *copy, const struct weights *weights, const struct graph *graph)
{
	*copy = (struct weights){
		.metric = weights->metric,
		.total = weights->total,
		.nodes = copy_of(weights->nodes, graph->nodes.nr),
		.edges = copy_of(weights->edges, graph->edges.nr),
		.nodes_before = copy_of(weights->nodes_before, graph->nodes.nr),
		.edges_before = copy_of(weights->edges_before, graph->edges.nr),
		.ranks = copy_of(weights->ranks, graph->edges.nr),
		.paths = weights->paths,
	};
}

void weights_free(struct weights *weights)
{
	free(weights->nodes);
	free(weights->edges);
	free(weights->nodes_before);
	free(weights->edges_before);
	free(weights->ranks);
	if (weights->owns_paths)
		path_sums_free(&weights->paths);
}

static void take_counts(struct weights *weights, const struct graph *graph)
{
	weights->paths = graph->path_counts;
	for (u32 i = 0; i < graph->nodes.nr; i++)
		weights->nodes[i] = graph->nodes.at[i].calls;
	for (u32 i = 0; i < graph->edges.nr; i++) {
		weights->edges[i] = graph->edges.at[i].calls;
		weights->ranks[i] = graph->edges.at[i].traffic;
	}
}

static void take_path_sums(struct weights *weights, const struct graph *graph)
{
	__autofree u64 *of_nodes = sum_paths_by_node(graph, weights->paths.inclusive);
	__autofree u64 *of_edges = sum_paths_by_edge(graph, weights->paths.inclusive);

	memcpy(weights->nodes, of_nodes, graph->nodes.nr * sizeof(*of_nodes));
	for (u32 i = 0; i < graph->edges.nr; i++)
		weights->edges[i] = weights->ranks[i] = of_edges[i];
}

static u64 total_of(const struct weights *weights, const struct graph *graph)
{
	__autofree u32 *one_group = NULL;
	__autofree u64 *sums = NULL;
	u64 total = 0;

	if (metric_is_per_stack(weights->metric) && graph->path_nodes.nr) {
		one_group = xcalloc(graph->path_nodes.nr, sizeof(*one_group));
		sums = sum_path_groups(graph, weights->paths.inclusive, one_group, 1);
		return *sums;
	}
	for (u32 i = 0; i < graph->nodes.nr; i++)
		total += weights->nodes[i];
	return total;
}

/* For a @metric other than its own, @graph must have been built with GRAPH_WEIGHABLE. */
void weights_of_graph(struct weights *weights, const struct graph *graph,
		      const struct selection *selection, const struct metric *metric)
{
	weights_init(weights, graph, metric);
	if (metric == graph->metric) {
		take_counts(weights, graph);
	} else {
		path_sums_init(&weights->paths, graph, selection, metric);
		weights->owns_paths = true;
		take_path_sums(weights, graph);
	}
	weights->total = total_of(weights, graph);
}
