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
		for (u32 i = 0; i < calls->nr; i++) {
			item.cpu = cpu_map_cpu(calls, i);
			item.calls = cpu_map_value(calls, i);
			if (item.calls &&
			    selection_has_cpu_context(selection, item.cpu, item.context))
				take(item, context);
		}
	}
}

static void divide_pairs(const struct graph *graph, const struct selection *selection,
			 cpu_calls_fn *take, void *context)
{
	const struct profile *profile = graph->profile;
	__autofree u64 *calls = selection_count_edges(selection, profile);
	__autofree struct pair_share *shares = xcalloc(profile->pairs.nr, sizeof(*shares));

	vec_for_each(site_edge, &graph->site_edges) {
		if (!counted_calls(site_edge) || site_edge->pair == NONE)
			continue;
		shares[site_edge->pair].node = graph->edges.at[site_edge->edge].to;
		shares[site_edge->pair].counted += site_edge->calls;
	}
	for (u32 i = 0; i < profile->edges.nr; i++)
		shares[profile->edges.at[i].pair].selected += calls[i];
	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct cpu_edge *edge = &profile->edges.at[i];
		struct pair_share *share = &shares[edge->pair];
		u64 had, has;

		if (!calls[i])
			continue;
		/* Rounding the running total keeps the sum exact. */
		had = scaled(share->dealt, share->counted, share->selected);
		share->dealt += calls[i];
		has = scaled(share->dealt, share->counted, share->selected);
		if (has > had)
			take((struct cpu_calls){ share->node, edge->pair, edge->cpu,
						 profile->pairs.at[edge->pair].context, has - had },
			     context);
	}
}

void for_each_cpu_calls(const struct graph *graph, const struct selection *selection,
			cpu_calls_fn *take, void *context)
{
	/* A diff and an overview have no site edges. */
	if (graph->site_edges.nr)
		(graph->counts_chains ? divide_chains : divide_pairs)(graph, selection, take,
								      context);
}
