// SPDX-License-Identifier: GPL-2.0-only
#include "profile/build.h"
#include "profile/repair.h"
#include "util/intern.h"

struct builder {
	struct graph *graph;
	const struct profile *profile;
	u32 style;
	struct repair repair;
	struct keymap node_ids;
	u64 *dealt; /* for each pair: how many of its calls have been given routes */
};

static u32 add_node(struct builder *b, struct key key, struct node node)
{
	u32 id = keymap_add(&b->node_ids, key);

	if (id == b->graph->nodes.nr)
		vec_push(&b->graph->nodes, node);
	return id;
}

/* With no source file to go by, a clone belongs to the nearest function of its name. */
static u32 original_of(const struct builder *b, const struct keymap *names, const index_list *lists,
		       u32 id)
{
	const struct function *functions = b->profile->functions.at, *clone = &functions[id];
	u32 list = keymap_find(names, KEY(KEY_PTR(source_name(clone->name)), clone->entry.object)),
	    best = NONE;

	if (list == NONE)
		return NONE;
	vec_for_each(other, &lists[list])
		if (best == NONE ||
		    imaxabs(functions[*other].entry.offset - clone->entry.offset) <
			    imaxabs(functions[best].entry.offset - clone->entry.offset))
			best = *other;
	return best;
}

static u32 add_function_node(struct builder *b, u32 id)
{
	const struct function *function = &b->profile->functions.at[id];
	const struct object *object = function_object(b->profile, function);
	struct node node = {
		.name = function->name,
		.module = object ? object->name : NULL,
		.defined = function->defined,
		.resolved = !object || function->traits & FUNCTION_RESOLVED,
		.host = NONE,
	};

	if (!object)
		return add_node(b, KEY(KEY_PTR(node.name)), node);
	if (!(b->style & GRAPH_RAW))
		node.name = source_name(node.name);
	if (b->style & GRAPH_RAW || (!node.defined.file && node.name == function->name))
		return add_node(b, KEY(KEY_PTR(node.name), id, 1), node);
	return add_node(
		b, KEY(KEY_PTR(node.name), KEY_PTR(node.module), KEY_PTR(node.defined.file)), node);
}

static bool is_clone(const struct builder *b, const struct function *function)
{
	return !(b->style & GRAPH_RAW) && source_name(function->name) != function->name;
}

/* A node for each function of the source: its clones, and its copies in other builds, share it. */
static void add_function_nodes(struct builder *b)
{
	const struct profile *profile = b->profile;
	index_list *lists = xcalloc(profile->functions.nr, sizeof(*lists));
	struct keymap names = {};

	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (is_clone(b, function))
			continue;
		b->graph->node_of[i] = add_function_node(b, i);
		vec_push(&lists[keymap_add(&names,
					   KEY(KEY_PTR(function->name), function->entry.object))],
			 i);
	}
	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];
		u32 original = NONE;

		if (!is_clone(b, function))
			continue;
		if (!function->defined.file)
			original = original_of(b, &names, lists, i);
		b->graph->node_of[i] = original == NONE ? add_function_node(b, i) :
							  b->graph->node_of[original];
	}
	for (u32 i = 0; i < profile->functions.nr; i++)
		vec_free(&lists[i]);
	free(lists);
	keymap_free(&names);
}

/* Each host has its own copy, or all that inline one helper would seem to lead to each other. */
static u32 inlined_node(struct builder *b, u32 host, const struct frame *frame)
{
	struct node node = {
		.name = frame->name,
		.module = b->graph->nodes.at[host].module,
		.defined = frame->defined,
		.resolved = true,
		.host = host,
	};

	return add_node(b, KEY(KEY_PTR(node.name), KEY_PTR(node.defined.file), KEY_PAIR(host, 3)),
			node);
}

/* Add the way from a site's function through its inlined ones. Returns the node that calls. */
static u32 add_inlined(struct builder *b, struct arc arc, u32 callee)
{
	const struct site *site = &b->profile->sites.at[arc.site];
	const struct function *function = &b->profile->functions.at[callee];
	u32 host = b->graph->node_of[site->function], from = host;

	arc.kinds = ARC_INLINED | (arc.kinds & ARC_UNPROVEN);
	for (u32 i = 1; b->style & GRAPH_INLINE && i < site->nr_frames; i++) {
		const struct frame *frame = &b->profile->frames.at[site->first_frame + i];
		u32 to;

		/* The two halves of a split function show each other as inlined. */
		if (frame->name == frame[-1].name ||
		    (is_split_part(function->name) && frame->name == source_name(function->name)))
			continue;
		to = inlined_node(b, host, frame);
		arc.frame = i - 1;
		graph_add_arc(b->graph, from, to, arc);
		from = to;
	}
	return from;
}

static void add_hop(struct builder *b, struct arc arc, u32 callee)
{
	const struct site *site = &b->profile->sites.at[arc.site];
	u32 from = add_inlined(b, arc, callee);

	arc.frame = site->nr_frames - 1;
	graph_add_arc(b->graph, from, b->graph->node_of[callee], arc);
}

/* From f on to f.part.0 or f.cold, which is neither recursion nor another call. */
static bool stays_within(const struct builder *b, u32 site, u32 callee)
{
	u32 caller = b->profile->sites.at[site].function;

	return !(b->style & GRAPH_RAW) && caller != callee &&
	       b->graph->node_of[caller] == b->graph->node_of[callee] &&
	       is_split_part(b->profile->functions.at[callee].name);
}

static void add_route(struct builder *b, u32 edge, const struct route *route, u64 calls)
{
	const struct site *sites = b->profile->sites.at;
	u32 callee = b->profile->edges.at[edge].callee, last = route->nr_hops - 1;

	/* If the first half of the callee was not counted, the call of that is the one to count. */
	while (last && stays_within(b, route->hops[last], callee))
		callee = sites[route->hops[last--]].function;
	if (stays_within(b, route->hops[last], callee) &&
	    b->repair.counted[sites[route->hops[last]].function])
		return;

	for (u32 i = 0; i <= last; i++) {
		const struct site *site = &sites[route->hops[i]];
		struct arc arc = { .edge = edge,
				   .site = route->hops[i],
				   .calls = calls,
				   .kinds = site_arc_kinds(site) };

		if (route->uncertain)
			arc.kinds |= ARC_UNCERTAIN;
		if (i == last) {
			add_hop(b, arc, callee);
		} else if (!stays_within(b, arc.site, site->target)) {
			arc.kinds |= ARC_UNSEEN;
			add_hop(b, arc, site->target);
		}
	}
}

static u64 scaled(u64 value, u64 numerator, u64 denominator)
{
	return (unsigned __int128)value * numerator / denominator;
}

/*
 * A pair's calls on one CPU go to its routes in proportion. Rounding the running
 * total, instead of each share, keeps the sums exact.
 */
static void add_edge(struct builder *b, u32 id, u64 calls)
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
	before = b->dealt[index];
	after = b->dealt[index] += calls;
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
		if (from != to && !graph->nodes.at[to].calls && contexts[from] & contexts[to] &&
		    !graph_find_link(graph, from, to))
			add_hop(b,
				(struct arc){ .edge = NONE,
					      .site = site - profile->sites.at,
					      .calls = MIN(busiest[from], busiest[to]),
					      .kinds = ARC_UNSEEN | ARC_UNPROVEN },
				site->target);
	}
	free(busiest);
	free(contexts);
}

static void add_remarks(struct graph *graph)
{
	const struct profile *profile = graph->profile;

	if (profile->dropped)
		vec_push(&graph->alerts, profile_loss(profile));
	vec_for_each(warning, &profile->warnings)
		vec_push(&graph->alerts, *warning);
	if (profile->hooked.nr)
		vec_push(&graph->remarks, profile_limits(profile));
}

/* @calls says how many calls of each of the profile's edges to take. */
void graph_of_pairs(struct graph *graph, const struct profile *profile, const u64 *calls, u32 style)
{
	struct builder b = { .graph = graph, .profile = profile, .style = style };

	*graph = (struct graph){ .profile = profile,
				 .node_of = xcalloc(profile->functions.nr, sizeof(u32)) };
	add_function_nodes(&b);
	repair_profile(&b.repair, profile, style & GRAPH_RAW);
	b.dealt = xcalloc(b.repair.pairs.nr, sizeof(*b.dealt));

	for (u32 i = 0; i < profile->edges.nr; i++)
		if (calls[i])
			add_edge(&b, i, calls[i]);
	if (!(style & GRAPH_RAW))
		join_unseen(&b);
	graph_connect(graph);
	add_remarks(graph);

	free(b.dealt);
	repair_free(&b.repair);
	keymap_free(&b.node_ids);
}

void graph_build(struct graph *graph, const struct profile *profile,
		 const struct selection *selection, u32 style)
{
	u64 *calls = select_calls(profile, selection);

	graph_of_pairs(graph, profile, calls, style);
	free(calls);
}
