// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes a graph's site edges: from the profile's pairs, or from the paths that the selection
 * keeps.
 */
#include "graph/builder.h"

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
	const struct call_pair *recorded = &b->profile->pairs.at[id];

	expand_route(b, route, recorded->callee);
	add_hops(b, (struct site_edge){ .pair = id, .context = recorded->context, .calls = calls });
}

/*
 * Divide the calls of one context among the routes of their site and callee, in proportion.
 * @dealt has the calls that were divided so far. Rounding that running total, and not each share,
 * keeps the sums exact.
 */
static void add_pair(struct builder *b, u32 id, u64 calls, u64 *dealt)
{
	const struct call_pair *recorded = &b->profile->pairs.at[id];
	u32 index = keymap_find(&b->repair.pair_ids, KEY(recorded->site, recorded->callee));
	const struct pair *pair;
	u64 before, after, rest;

	if (index == NONE) {
		add_route(b, id, &(struct route){ .nr_hops = 1, .hops = { recorded->site } },
			  calls);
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

static void add_pairs(struct builder *b, const u64 *calls)
{
	u64 *dealt = xcalloc(b->repair.pairs.nr, sizeof(*dealt));

	for (u32 i = 0; i < b->profile->pairs.nr; i++)
		if (calls[i])
			add_pair(b, i, calls[i], dealt);
	free(dealt);
}

/*
 * A function that ftrace cannot hook appears only as a caller, which would cut the graph in
 * two. Add an edge to it from each function that ran and whose code calls it.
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
		busiest[edge->from] = MAX(busiest[edge->from], edge->traffic);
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
		add_hops(b, (struct site_edge){ .pair = NONE,
						.calls = MIN(busiest[from], busiest[to]) });
	}
	free(busiest);
	free(contexts);
}

/* Returns NONE for a root whose caller is not known. */
static u32 caller_node(struct builder *b, const struct path_node *path_node)
{
	const struct graph *graph = b->graph;

	if (graph->on_paths &&
	    (path_node->parent == NONE || !graph->path_nodes.at[path_node->parent].kept))
		return named_node(b, NAME_OUTSIDE);
	return path_node_caller(graph, path_node);
}

/* The kinds of @site_edge are added to those of path node @id. */
static void add_path_edge(struct builder *b, u32 id, struct site_edge site_edge)
{
	struct graph *graph = b->graph;
	struct path_node *path_node = &graph->path_nodes.at[id];
	u32 from = caller_node(b, path_node);

	if (from == NONE)
		return;
	site_edge.path_node = id;
	site_edge.site = path_node->site;
	site_edge.frame = path_node->frame;
	site_edge.kinds |= path_node->kinds;
	graph_add_site_edge(graph, from, path_node->node, site_edge);
	path_node->edge = graph->site_edges.at[graph->site_edges.nr - 1].edge;
}

static void add_kept_calls(struct builder *b, const struct selection *selection)
{
	const struct profile *profile = b->profile;
	struct graph *graph = b->graph;

	graph->counts_chains = true;
	for (u32 i = 0; i < profile->chains.nr; i++) {
		const struct chain *chain = &profile->chains.at[i];
		u32 id = graph->path_node_of[i], pair;
		u64 calls;

		if (id == NONE || !graph->path_nodes.at[id].kept || !is_call_of(graph, id, i))
			continue;
		calls = selection_count_chain(selection, profile, i);
		pair = profile_find_pair(profile, chain->site, chain->callee, chain->context);
		if (calls)
			add_path_edge(b, id,
				      (struct site_edge){ .pair = pair,
							  .context = chain->context,
							  .calls = calls });
	}
}

/* A site edge for all that passes path node @id. */
static struct site_edge whole_path(const struct builder *b, u32 id, u32 kinds, u64 traffic)
{
	return (struct site_edge){
		.pair = NONE,
		.context = b->profile->chains.at[b->graph->path_nodes.at[id].chain].context,
		.kinds = kinds,
		.calls = traffic
	};
}

static void add_kept_samples(struct builder *b)
{
	for (u32 i = 0; i < b->graph->path_nodes.nr; i++) {
		u64 samples = b->graph->path_counts.inclusive[i];

		if (b->graph->path_nodes.at[i].kept && samples)
			add_path_edge(b, i, whole_path(b, i, 0, samples));
	}
}

/* Return each path node's calls, or if it has none, those of its busiest callee. */
static u64 *path_traffic(const struct graph *graph)
{
	u64 *traffic = xcalloc(graph->path_nodes.nr, sizeof(*traffic));

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		if (path_node->calls)
			traffic[i] = path_node->calls;
		if (path_node->parent != NONE && path_node->kept)
			traffic[path_node->parent] = MAX(traffic[path_node->parent], traffic[i]);
	}
	return traffic;
}

/*
 * Add the edges that only the paths have: hand-offs, and calls of functions that were not
 * counted.
 */
static void add_uncounted(struct builder *b)
{
	struct graph *graph = b->graph;
	u32 nr_counted = graph->edges.nr;
	__autofree u64 *traffic = path_traffic(graph);

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 unseen = path_node->kinds & EDGE_UNCOUNTED ? 0 : EDGE_UNSEEN;
		const struct graph_edge *edge;

		if (!path_node->kept || path_node->parent == NONE || path_node->edge != NONE ||
		    !(traffic[i] || path_node->has_time))
			continue;
		edge = graph_find_edge(graph, caller_node(b, path_node), path_node->node);
		/* To be weighed, every path needs a site edge. */
		if (path_node_is_handoff(path_node) || b->style & GRAPH_WEIGHABLE || !edge ||
		    edge >= graph->edges.at + nr_counted)
			add_path_edge(b, i, whole_path(b, i, unseen, traffic[i]));
	}
}

/* A sample may hit entry code that calls nothing. Only a node with an edge can be shown. */
static void add_lone_roots(struct builder *b)
{
	const struct graph *graph = b->graph;
	__autofree bool *has_edge = xcalloc(graph->nodes.nr, sizeof(*has_edge));

	vec_for_each(edge, &graph->edges)
		has_edge[edge->from] = has_edge[edge->to] = true;
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		if (path_node->kept && path_node->has_time && !has_edge[path_node->node])
			add_path_edge(b, i, whole_path(b, i, EDGE_UNSEEN, 0));
	}
}

static void begin(struct builder *b, struct graph *graph, const struct profile *profile, u32 style)
{
	*b = (struct builder){ .graph = graph, .profile = profile, .style = style };
	*graph = (struct graph){ .profile = profile,
				 .metric = profile_metric(profile),
				 .node_of = xcalloc(profile->functions.nr, sizeof(u32)) };
	add_function_nodes(b);
	repair_profile(&b->repair, profile, style & GRAPH_RAW);
}

static void finish(struct builder *b)
{
	graph_connect(b->graph);
	repair_free(&b->repair);
	keymap_free(&b->node_ids);
	vec_free(&b->hops);
}

/*
 * Build a graph without paths. @calls says how many calls of each of the profile's pairs to
 * take.
 */
void graph_of_pairs(struct graph *graph, const struct profile *profile, const u64 *calls, u32 style)
{
	struct builder b;

	begin(&b, graph, profile, style);
	add_pairs(&b, calls);
	if (!(style & GRAPH_RAW))
		join_unseen(&b);
	finish(&b);
}

static void graph_of_chains(struct graph *graph, const struct profile *profile, const u64 *calls,
			    const struct selection *selection, u32 style)
{
	struct builder b;

	begin(&b, graph, profile, style);
	graph->on_paths = selection_narrows_paths(selection);
	add_path_nodes(&b);
	add_handoffs(&b, selection);
	if (style & GRAPH_WEIGHABLE && profile->times.taken)
		mark_timed_paths(graph, selection);
	count_paths(graph, selection);
	if (metric_is_per_stack(graph->metric)) {
		add_kept_samples(&b);
		count_samples_once(graph);
	} else {
		if (graph->on_paths || style & GRAPH_WEIGHABLE)
			add_kept_calls(&b, selection);
		else
			add_pairs(&b, calls);
		add_uncounted(&b);
		add_lone_roots(&b);
	}
	finish(&b);
}

/* Does graph_build() make the same graph for @selection as for select_all? */
bool graph_takes_all(const struct profile *profile, const struct selection *selection)
{
	bool by_paths = selection_narrows_paths(selection) || selection->depth;

	return !selection_narrows_places(selection) && !selection->time.to_ns &&
	       !(profile->chains.nr && by_paths);
}

/*
 * Build the graph of the calls that the tasks made on the CPUs, in the contexts, in the time and on the
 * paths that @selection names. graph_view_init() applies the rest of the selection.
 */
void graph_build(struct graph *graph, const struct profile *profile,
		 const struct selection *selection, u32 style)
{
	__autofree u64 *calls = selection_count_pairs(selection, profile);

	/* Intervals count edges, not chains, so a range of time has no paths. */
	if (profile->chains.nr && !selection->time.to_ns)
		graph_of_chains(graph, profile, calls, selection, style);
	else
		graph_of_pairs(graph, profile, calls, style);
}
