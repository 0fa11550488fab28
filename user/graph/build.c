// SPDX-License-Identifier: GPL-2.0-only
/* The arcs of a graph: from the pairs, or from the steps that --under and --above keep. */
#include "graph/builder.h"
#include "graph/path-select.h"

static void add_hops(struct builder *b, struct arc arc)
{
	vec_for_each(hop, &b->hops) {
		arc.site = hop->site;
		arc.frame = hop->frame;
		arc.kinds = hop->kinds;
		graph_add_arc(b->graph, hop->from, hop->to, arc);
	}
}

static void add_route(struct builder *b, u32 id, const struct route *route, u64 calls)
{
	const struct edge *edge = &b->profile->edges.at[id];

	expand_route(b, route, edge->callee);
	add_hops(b,
		 (struct arc){
			 .edge = id, .cpu = edge->cpu, .context = edge->context, .calls = calls });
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

	vec_for_each(link, &graph->links) {
		contexts[link->from] |= link->contexts;
		contexts[link->to] |= link->contexts;
		busiest[link->from] = MAX(busiest[link->from], link->flow);
		busiest[link->to] = MAX(busiest[link->to], graph->nodes.at[link->to].calls);
	}
	vec_for_each(site, &profile->sites) {
		u32 from = graph->node_of[site->function], to;

		if (site->kind != SITE_DIRECT || site->target == NONE ||
		    !profile_is_complete(profile) ||
		    profile->functions.at[site->target].traits & FUNCTION_HOOKABLE)
			continue;
		to = graph->node_of[site->target];
		if (from == to || graph->nodes.at[to].calls || !(contexts[from] & contexts[to]) ||
		    graph_find_link(graph, from, to))
			continue;
		expand_site(b, site - profile->sites.at, ARC_UNSEEN | ARC_UNPROVEN, site->target);
		add_hops(b, (struct arc){ .edge = NONE, .calls = MIN(busiest[from], busiest[to]) });
	}
	free(busiest);
	free(contexts);
}

static u32 caller_node(struct builder *b, const struct step *step)
{
	const struct step *parent = step->parent == NONE ? NULL : &b->graph->steps.at[step->parent];

	return parent && parent->kept ? parent->node : named_node(b, NAME_OUTSIDE);
}

static void add_step_arc(struct builder *b, const struct step *step, struct arc arc)
{
	arc.site = step->site;
	arc.frame = step->frame;
	arc.kinds = step->kinds;
	graph_add_arc(b->graph, caller_node(b, step), step->node, arc);
}

static void add_share(struct builder *b, const struct step *step, const struct share *share)
{
	const struct profile *profile = b->profile;
	const struct chain *chain = &profile->chains.at[step->chain];
	struct arc arc = { .cpu = share->cpu, .context = chain->context, .calls = share->calls };

	if (!step->kept || step->kinds & ARC_UNCOUNTED)
		return;
	arc.edge = keymap_find(&profile->edge_ids, KEY(KEY_PAIR(chain->site, chain->callee),
						       KEY_PAIR(arc.cpu, arc.context)));
	add_step_arc(b, step, arc);
}

/* A sample counts for all of its path, if the path passes what --above asks for. */
static void add_samples(struct builder *b, u32 id, const struct share *share)
{
	const struct step *steps = b->graph->steps.at;

	while (id != NONE && !steps[id].own)
		id = steps[id].parent;
	for (; id != NONE; id = steps[id].parent)
		add_share(b, &steps[id], share);
}

static void add_shares(struct builder *b, const struct selection *selection)
{
	const struct graph *graph = b->graph;

	vec_for_each(share, &b->profile->shares) {
		u32 id = graph->step_of[share->chain];

		if (id == NONE || !share_is_selected(b->profile, selection, share))
			continue;
		if (b->profile->event)
			add_samples(b, id, share);
		else if (graph->steps.at[id].chain == share->chain)
			add_share(b, &graph->steps.at[id], share);
	}
}

/* For each step, its calls, or if it has none, those of its busiest callee. */
static u64 *flows(const struct graph *graph)
{
	u64 *flow = xcalloc(graph->steps.nr, sizeof(*flow));

	for (u32 i = graph->steps.nr; i--;) {
		const struct step *step = &graph->steps.at[i];

		if (graph->profile->event)
			flow[i] = step->inclusive;
		else if (step->calls)
			flow[i] = step->calls;
		if (step->parent != NONE && step->kept)
			flow[step->parent] = MAX(flow[step->parent], flow[i]);
	}
	return flow;
}

/* What steps know and counts do not: hand-offs, and the way through uncounted functions. */
static void add_uncounted(struct builder *b)
{
	struct graph *graph = b->graph;
	u32 nr_counted = graph->links.nr;
	u64 *flow = flows(graph);

	for (u32 i = 0; i < graph->steps.nr; i++) {
		struct step step = graph->steps.at[i];
		bool is_handoff = step_is_handoff(&step);
		const struct link *link;

		if (!step.kept || step.parent == NONE || !flow[i])
			continue;
		link = graph_find_link(graph, caller_node(b, &step), step.node);
		if (!is_handoff && link && link < graph->links.at + nr_counted)
			continue;
		if (!(step.kinds & ARC_UNCOUNTED))
			step.kinds |= ARC_UNSEEN;
		add_step_arc(b, &step,
			     (struct arc){ .edge = NONE,
					   .context = step_context(graph, &step),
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
	add_steps(&b, selection);
	add_handoffs(&b, selection);
	select_paths(graph, selection);
	if (graph->on_paths)
		add_shares(&b, selection);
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
