// SPDX-License-Identifier: GPL-2.0-only
#include "graph/cpu-calls.h"

/* A pair's calls. Those that only go on from f to f.part.0 are selected, but not counted. */
struct pair_share {
	u32 node;
	u64 selected, counted;
	u64 dealt; /* the part of @selected whose edges have had their share */
};

static void divide_chains(const struct graph *graph, const struct selection *selection,
			  cpu_calls_fn *take, void *context)
{
	vec_for_each(site_edge, &graph->site_edges) {
		struct cpu_calls item = { graph->edges.at[site_edge->edge].to, site_edge->pair,
					  .context = site_edge->context };
		u32 chain = graph->path_nodes.at[site_edge->path_node].chain;
		const struct cpu_map *calls;

		if (!counted_calls(site_edge))
			continue;
		calls = &graph->profile->chain_calls.at[chain];
		item.task = graph->profile->chains.at[chain].task;
		for (u32 i = 0; i < calls->nr; i++) {
			item.cpu = cpu_map_cpu(calls, i);
			item.calls = cpu_map_value(calls, i);
			if (item.calls &&
			    selection_has_cpu_context(selection, item.cpu, item.context))
				take(item, context);
		}
	}
}

/* The selected calls of an edge: of all tasks, or of one. */
struct edge_parts {
	u64 *of_edges;
	task_count_list of_tasks;
};

static struct task_count part_at(const struct edge_parts *parts, u32 i)
{
	return parts->of_edges ? (struct task_count){ i, NULL, parts->of_edges[i] } :
				 parts->of_tasks.at[i];
}

static void divide_pairs(const struct graph *graph, const struct edge_parts *parts,
			 cpu_calls_fn *take, void *context)
{
	const struct profile *profile = graph->profile;
	u32 nr = parts->of_edges ? profile->edges.nr : parts->of_tasks.nr;
	__autofree struct pair_share *shares = xcalloc(profile->pairs.nr, sizeof(*shares));

	vec_for_each(site_edge, &graph->site_edges) {
		if (!counted_calls(site_edge) || site_edge->pair == NONE)
			continue;
		shares[site_edge->pair].node = graph->edges.at[site_edge->edge].to;
		shares[site_edge->pair].counted += site_edge->calls;
	}
	for (u32 i = 0; i < nr; i++)
		shares[profile->edges.at[part_at(parts, i).edge].pair].selected +=
			part_at(parts, i).calls;
	for (u32 i = 0; i < nr; i++) {
		struct task_count part = part_at(parts, i);
		const struct cpu_edge *edge = &profile->edges.at[part.edge];
		struct pair_share *share = &shares[edge->pair];
		u64 had, has;

		if (!part.calls)
			continue;
		/* Rounding the running total keeps the sum exact. */
		had = scaled(share->dealt, share->counted, share->selected);
		share->dealt += part.calls;
		has = scaled(share->dealt, share->counted, share->selected);
		if (has > had)
			take((struct cpu_calls){ share->node, edge->pair, edge->cpu,
						 profile->pairs.at[edge->pair].context, has - had,
						 part.task },
			     context);
	}
}

void for_each_cpu_calls(const struct graph *graph, const struct selection *selection, bool by_task,
			cpu_calls_fn *take, void *context)
{
	struct edge_parts parts = {};

	/* A diff and an overview have no site edges. */
	if (!graph->site_edges.nr)
		return;
	if (graph->counts_chains) {
		divide_chains(graph, selection, take, context);
		return;
	}
	if (by_task)
		parts.of_tasks = selection_count_tasks(selection, graph->profile);
	else
		parts.of_edges = selection_count_edges(selection, graph->profile);
	divide_pairs(graph, &parts, take, context);
	free(parts.of_edges);
	vec_free(&parts.of_tasks);
}
