// SPDX-License-Identifier: GPL-2.0-only
/* The arcs of a graph: from the pairs, or from the steps that --under and --above keep. */
#include "graph/builder.h"
#include "graph/path-select.h"

static void add_hops(struct builder *b, struct site_edge site_edge)
{
	vec_for_each(hop, &b->hops) {
		site_edge.site = hop->site;
		site_edge.frame = hop->frame;
		site_edge.kinds = hop->kinds;
		graph_add_site_edge(b->graph, hop->from, hop->to, site_edge);
	}
}

static void add_route(struct builder *b, u32 id, const struct route *route, u64 calls)
{
	const struct edge *edge = &b->profile->edges.at[id];

	expand_route(b, route, edge->callee);
	add_hops(b, (struct site_edge){ .recorded = id,
					.cpu = edge->cpu,
					.context = edge->context,
					.calls = calls });
}

static u64 scaled(u64 value, u64 numerator, u64 denominator)
{
	return (unsigned __int128)value * numerator / denominator;
}

/*
 * A pair's calls on one CPU go to its routes in proportion. Rounding the running
 * total, instead of each share, keeps the sums exact. @dealt has that for each pair.
 */
static void add_edge(struct builder *b, u32 id, u64 calls, u64 *dealt)
{
	const struct edge *edge = &b->profile->edges.at[id];
	u32 index = keymap_find(&b->repair.pair_ids, KEY(edge->site, edge->callee));
	const struct pair *pair;
	u64 before, after, rest;

	if (index == NONE) {
		add_route(b, id, &(struct route){ .nr_hops = 1, .hops = { edge->site } }, calls);
		return;
	}
	pair = &b->repair.pairs.at[index];
	before = dealt[index];
	after = dealt[index] += calls;
	rest = pair->calls;
	for (u32 i = 0; i < pair->nr_routes && !pair->is_continuation; i++) {
		const struct route *route = &b->repair.routes.at[pair->first_route + i];
		u64 had = scaled(before, route->calls, rest),
		    has = scaled(after, route->calls, rest);

		if (has > had)
			add_route(b, id, route, has - had);
		before -= had;
		after -= has;
		rest -= route->calls;
	}
}

static void add_edges(struct builder *b, const u64 *calls)
{
	u64 *dealt = xcalloc(b->repair.pairs.nr, sizeof(*dealt));

	for (u32 i = 0; i < b->profile->edges.nr; i++)
		if (calls[i])
			add_edge(b, i, calls[i], dealt);
	free(dealt);
}

/*
 * A function that ftrace cannot hook shows only as a caller, and would cut the graph
 * in two. Join it to the functions that ran and have a call of it in their code.
 */
static void join_unseen(struct builder *b)
{
	const struct profile *profile = b->profile;
	struct graph *graph = b->graph;
	u32 nr_nodes = graph->nodes.nr;
	u32 *contexts = xcalloc(nr_nodes, sizeof(*contexts));
	u64 *busiest = xcalloc(nr_nodes, sizeof(*busiest));

	vec_for_each(edge, &graph->edges) {
		contexts[edge->from] |= edge->contexts;
		contexts[edge->to] |= edge->contexts;
		busiest[edge->from] = MAX(busiest[edge->from], edge->flow);
		busiest[edge->to] = MAX(busiest[edge->to], graph->nodes.at[edge->to].calls);
	}
	vec_for_each(site, &profile->sites) {
		u32 from = graph->node_of[site->function], to;

		if (site->kind != SITE_DIRECT || site->target == NONE ||
		    !profile_is_complete(profile) ||
		    profile->functions.at[site->target].traits & FUNCTION_HOOKABLE)
			continue;
		to = graph->node_of[site->target];
		if (from == to || graph->nodes.at[to].calls || !(contexts[from] & contexts[to]) ||
		    graph_find_edge(graph, from, to))
			continue;
		expand_site(b, site - profile->sites.at, EDGE_UNSEEN | EDGE_UNPROVEN, site->target);
		add_hops(b, (struct site_edge){ .recorded = NONE,
						.calls = MIN(busiest[from], busiest[to]) });
	}
	free(busiest);
	free(contexts);
}

static u32 caller_node(struct builder *b, const struct path_node *path_node)
{
	const struct path_node *parent =
		path_node->parent == NONE ? NULL : &b->graph->path_nodes.at[path_node->parent];

	return parent && parent->kept ? parent->node : named_node(b, NAME_OUTSIDE);
}

static void add_path_edge(struct builder *b, const struct path_node *path_node,
			  struct site_edge site_edge)
{
	site_edge.site = path_node->site;
	site_edge.frame = path_node->frame;
	site_edge.kinds = path_node->kinds;
	graph_add_site_edge(b->graph, caller_node(b, path_node), path_node->node, site_edge);
}

static void add_chain_count(struct builder *b, const struct path_node *path_node,
			    const struct chain_count *count)
{
	const struct profile *profile = b->profile;
	const struct chain *chain = &profile->chains.at[path_node->chain];
	struct site_edge site_edge = { .cpu = count->cpu,
				       .context = chain->context,
				       .calls = count->calls };

	if (!path_node->kept || path_node->kinds & EDGE_UNCOUNTED)
		return;
	site_edge.recorded =
		keymap_find(&profile->edge_ids, KEY(KEY_PAIR(chain->site, chain->callee),
						    KEY_PAIR(site_edge.cpu, site_edge.context)));
	add_path_edge(b, path_node, site_edge);
}

/* A sample counts for all of its path, if the path passes what --above asks for. */
static void add_samples(struct builder *b, u32 id, const struct chain_count *count)
{
	const struct path_node *path_nodes = b->graph->path_nodes.at;

	while (id != NONE && !path_nodes[id].own)
		id = path_nodes[id].parent;
	for (; id != NONE; id = path_nodes[id].parent)
		add_chain_count(b, &path_nodes[id], count);
}

static void add_chain_counts(struct builder *b, const struct selection *selection)
{
	const struct graph *graph = b->graph;

	vec_for_each(count, &b->profile->chain_counts) {
		u32 id = graph->path_node_of[count->chain];

		if (id == NONE || !chain_count_is_selected(b->profile, selection, count))
			continue;
		if (b->profile->event)
			add_samples(b, id, count);
		else if (graph->path_nodes.at[id].chain == count->chain)
			add_chain_count(b, &graph->path_nodes.at[id], count);
	}
}

/* For each step, its calls, or if it has none, those of its busiest callee. */
static u64 *flows(const struct graph *graph)
{
	u64 *flow = xcalloc(graph->path_nodes.nr, sizeof(*flow));

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		if (graph->profile->event)
			flow[i] = path_node->inclusive;
		else if (path_node->calls)
			flow[i] = path_node->calls;
		if (path_node->parent != NONE && path_node->kept)
			flow[path_node->parent] = MAX(flow[path_node->parent], flow[i]);
	}
	return flow;
}

/* What steps know and counts do not: hand-offs, and the way through uncounted functions. */
static void add_uncounted(struct builder *b)
{
	struct graph *graph = b->graph;
	u32 nr_counted = graph->edges.nr;
	u64 *flow = flows(graph);

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		struct path_node path_node = graph->path_nodes.at[i];
		bool is_handoff = path_node_is_handoff(&path_node);
		const struct graph_edge *edge;

		if (!path_node.kept || path_node.parent == NONE || !flow[i])
			continue;
		edge = graph_find_edge(graph, caller_node(b, &path_node), path_node.node);
		if (!is_handoff && edge && edge < graph->edges.at + nr_counted)
			continue;
		if (!(path_node.kinds & EDGE_UNCOUNTED))
			path_node.kinds |= EDGE_UNSEEN;
		add_path_edge(b, &path_node,
			      (struct site_edge){ .recorded = NONE,
						  .context = path_node_context(graph, &path_node),
						  .calls = flow[i] });
	}
	free(flow);
}

static void begin(struct builder *b, struct graph *graph, const struct profile *profile, u32 style)
{
	*b = (struct builder){ .graph = graph, .profile = profile, .style = style };
	*graph = (struct graph){ .profile = profile,
				 .node_of = xcalloc(profile->functions.nr, sizeof(u32)) };
	add_function_nodes(b);
	repair_profile(&b->repair, profile, style & GRAPH_RAW);
}

static void finish(struct builder *b)
{
	graph_connect(b->graph);
	profile_add_alerts(b->profile, &b->graph->alerts);
	if (b->profile->hooked.nr)
		vec_push(&b->graph->remarks, profile_limits(b->profile));
	repair_free(&b->repair);
	keymap_free(&b->node_ids);
	vec_free(&b->hops);
}

/* @calls says how many calls of each of the profile's edges to take. */
void graph_of_pairs(struct graph *graph, const struct profile *profile, const u64 *calls, u32 style)
{
	struct builder b;

	begin(&b, graph, profile, style);
	add_edges(&b, calls);
	if (!(style & GRAPH_RAW))
		join_unseen(&b);
	finish(&b);
}

static void graph_of_chains(struct graph *graph, const struct profile *profile, const u64 *calls,
			    const struct selection *selection, u32 style)
{
	struct builder b;

	begin(&b, graph, profile, style);
	add_path_nodes(&b, selection);
	add_handoffs(&b, selection);
	select_paths(graph, selection);
	if (graph->on_paths)
		add_chain_counts(&b, selection);
	else
		add_edges(&b, calls);
	add_uncounted(&b);
	finish(&b);
	mark_nodes_on_paths(graph, selection);
}

/* Does graph_build() make the same of @selection as of an empty one? */
bool graph_takes_all(const struct profile *profile, const struct selection *selection)
{
	bool by_paths = selection->under.nr || selection->above.nr || selection->depth;

	return !selection->contexts && cpu_set_is_empty(&selection->cpus) &&
	       !selection->time.to_ns && !(profile->chains.nr && by_paths);
}

void graph_build(struct graph *graph, const struct profile *profile,
		 const struct selection *selection, u32 style)
{
	u64 *calls = select_calls(profile, selection);

	/* Intervals hold pairs only. */
	if (profile->chains.nr && !selection->time.to_ns)
		graph_of_chains(graph, profile, calls, selection, style);
	else
		graph_of_pairs(graph, profile, calls, style);
	free(calls);
}
