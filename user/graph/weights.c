// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-sums.h"
#include "graph/weights.h"
#include "util/error.h"

static void weights_init(struct weights *weights, const struct graph *graph,
			 const struct metric *metric)
{
	*weights = (struct weights){
		.metric = metric,
		.nodes = xcalloc(graph->nodes.nr, sizeof(*weights->nodes)),
		.edges = xcalloc(graph->edges.nr, sizeof(*weights->edges)),
		.paths = xcalloc(graph->path_nodes.nr, sizeof(*weights->paths)),
	};
}

void weights_free(struct weights *weights)
{
	free(weights->nodes);
	free(weights->edges);
	free(weights->paths);
}

void weights_copy(struct weights *copy, const struct weights *weights, const struct graph *graph)
{
	weights_init(copy, graph, weights->metric);
	memcpy(copy->nodes, weights->nodes, graph->nodes.nr * sizeof(*copy->nodes));
	memcpy(copy->edges, weights->edges, graph->edges.nr * sizeof(*copy->edges));
	memcpy(copy->paths, weights->paths, graph->path_nodes.nr * sizeof(*copy->paths));
}

/* Weigh by the graph's own counts. */
void weights_of_counts(struct weights *weights, const struct graph *graph)
{
	weights_init(weights, graph, graph->metric);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		weights->nodes[i] = graph->nodes.at[i].calls;
	for (u32 i = 0; i < graph->edges.nr; i++)
		weights->edges[i] = graph->edges.at[i].traffic;
	for (u32 i = 0; i < graph->path_nodes.nr; i++)
		weights->paths[i] = graph->path_nodes.at[i].own;
}

/* Give each path node the values of its chains, less what lies beneath it. */
static void weigh_paths(struct weights *weights, const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	__autofree u64 *values = xcalloc(profile->chains.nr, sizeof(*values));
	__autofree u64 *beneath = xcalloc(graph->path_nodes.nr, sizeof(*beneath));
	u64 *self = weights->paths;

	weights->metric->add_chain_values(profile, values);
	for (u32 i = 0; i < profile->chains.nr; i++)
		if (graph->path_node_of[i] != NONE)
			self[graph->path_node_of[i]] += values[i];
	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		if (weights->metric->includes_callees)
			self[i] -= MIN(self[i], beneath[i]);
		if (path_node->parent != NONE)
			beneath[path_node->parent] += self[i] + beneath[i];
		/* None of its calls is selected, so neither is what they cost. */
		if (!path_node->own)
			self[i] = 0;
	}
}

/* Sum the weights of the paths into their nodes and edges. Returns the total. */
static u64 weigh_nodes_and_edges(struct weights *weights, const struct graph *graph)
{
	__autofree bool *outermost = find_outermost(graph, NULL, graph->nodes.nr);
	__autofree u64 *inclusive = xcalloc(graph->path_nodes.nr, sizeof(*inclusive));
	const struct path_node *paths = graph->path_nodes.at;
	u64 total = 0;

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct graph_edge *edge = NULL;
		u32 parent = paths[i].parent;
		u64 value = weights->paths[i];

		total += value;
		inclusive[i] += value;
		if (parent != NONE) {
			inclusive[parent] += inclusive[i];
			edge = graph_find_edge(graph, paths[parent].node, paths[i].node);
		}
		if (metric_is_per_stack(weights->metric))
			value = outermost[i] ? inclusive[i] : 0;
		weights->nodes[paths[i].node] += value;
		if (edge)
			weights->edges[edge - graph->edges.at] += value;
	}
	return total;
}

/* Weigh by a metric of the profile's chains. The caller frees @weights, also after a failure. */
int weights_of_metric(struct weights *weights, const struct graph *graph,
		      const struct metric *metric)
{
	weights_init(weights, graph, metric);
	if (graph->path_nodes.nr) {
		weigh_paths(weights, graph);
		if (weigh_nodes_and_edges(weights, graph))
			return 0;
	}
	return fail("nothing that is selected has %s; %s", metric->a_value, metric->how_to_record);
}
