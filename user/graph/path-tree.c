// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes a graph's path nodes from a profile's chains. If b ends by jumping to c, the hook sees
 * c as a sibling of b, called from the same site. Here c moves beneath b.
 */
#include "graph/builder.h"

/* Values in path_node_of: the chain has no path node yet, or waits for that of a sibling. */
#define WAITING (NONE - 1)
#define PLACING (NONE - 2)

/* A longer run of tail calls is left as it was recorded. */
#define MAX_JUMPS 64

struct placer {
	struct builder *b;
	const struct profile *profile;
	u64 *calls; /* the calls of each chain, on all CPUs */
	bool *has_time; /* for each chain: a sample hit its callee, or a wait began there */
	struct keymap gaps;
	index_list gap_path_nodes;
};

u32 add_path_node(struct builder *b, struct path_node path_node)
{
	const char *task = b->profile->chains.at[path_node.chain].task;

	if (path_node.parent != NONE)
		path_node.task = b->graph->path_nodes.at[path_node.parent].task;
	else
		path_node.task = task ? named_node(b, task) : NONE;
	b->graph->nodes.at[path_node.node].on_path = true;
	path_node.edge = NONE;
	vec_push(&b->graph->path_nodes, path_node);
	return b->graph->path_nodes.nr - 1;
}

static u32 add_call(struct placer *p, u32 parent, u32 chain, struct hop hop)
{
	return add_path_node(p->b, (struct path_node){ parent, hop.to, chain, hop.site, hop.frame,
						       hop.kinds, NONE });
}

static bool is_no_caller(const struct node *node)
{
	return streq(node->name, KMAG_NAME_UNKNOWN) || streq(node->name, ALL_STACKS);
}

/*
 * Return the path node of @node that makes a call beneath @parent. That is @parent itself, or a
 * new path node for a function that was not hooked.
 */
static u32 path_node_in(struct placer *p, u32 parent, u32 chain, u32 node)
{
	const struct graph *graph = p->b->graph;
	u32 gap;

	if (parent == NONE ? is_no_caller(&graph->nodes.at[node]) :
			     graph->path_nodes.at[parent].node == node)
		return parent;
	gap = keymap_add(&p->gaps, KEY(KEY_PAIR(parent, node), p->profile->chains.at[chain].context,
				       KEY_PTR(p->profile->chains.at[chain].task)));
	if (gap == p->gap_path_nodes.nr)
		vec_push(&p->gap_path_nodes,
			 add_call(p, parent, chain,
				  (struct hop){ NONE, node, NONE, NONE, EDGE_UNSEEN }));
	return p->gap_path_nodes.at[gap];
}

static u32 find_sibling(const struct placer *p, const struct chain *chain, u32 callee)
{
	/* The context changes within an interrupt's first and last functions, so try all. */
	for (u32 i = 0; i < KMAG_NR_CONTEXTS; i++) {
		struct chain sibling = { chain->parent, chain->site, callee,
					 (chain->context + i) % KMAG_NR_CONTEXTS,
					 .task = chain->task };
		u32 id = profile_find_chain(p->profile, sibling);

		if (id != NONE && p->b->graph->path_node_of[id] != PLACING)
			return id;
	}
	return NONE;
}

struct chain_route {
	struct route route;
	u32 sibling; /* the chain of the function that jumped, or NONE */
};

/*
 * All calls of a chain take one route, since the calls beneath it cannot be divided among
 * several.
 */
static struct chain_route choose_route(const struct placer *p, u32 id)
{
	const struct chain *chain = &p->profile->chains.at[id];
	const struct repair *repair = &p->b->repair;
	u32 index = keymap_find(&repair->pair_ids, KEY(chain->site, chain->callee));
	struct chain_route best = { { .nr_hops = 1, .hops = { chain->site } }, NONE };
	u32 nr_possible = 0, nr_equal = 0;

	for (u32 i = 0; index != NONE && i < repair->pairs.at[index].nr_routes; i++) {
		const struct route *route =
			&repair->routes.at[repair->pairs.at[index].first_route + i];
		u32 sibling = NONE;
		bool equal;

		if (route->hops[0] != chain->site) {
			sibling = find_sibling(p, chain,
					       p->profile->sites.at[route->hops[0]].function);
			if (sibling == NONE)
				continue;
		}
		equal = sibling != NONE && p->calls[sibling] == p->calls[id];
		if (equal || (!nr_equal && route->calls > best.route.calls))
			best = (struct chain_route){ *route, sibling };
		nr_possible++;
		nr_equal += equal;
	}
	if (nr_possible > 1 && nr_equal != 1)
		best.route.uncertain = true;
	return best;
}

/*
 * Is the chain an unhooked function that the unwinder found on a stack? Counted chains never have
 * that frame, so it is left out, unless it has time of its own.
 */
static bool is_unhooked_frame(const struct placer *p, u32 id)
{
	u32 traits = p->profile->functions.at[p->profile->chains.at[id].callee].traits;

	return p->profile->chain_entries && !p->calls[id] && !p->has_time[id] &&
	       traits & FUNCTION_RESOLVED && !(traits & FUNCTION_HOOKABLE) &&
	       !p->b->repair.counted[p->profile->chains.at[id].callee];
}

/* For a chain of f.part.0 without debug files, return the chain of f; else NONE. */
static u32 first_half(const struct placer *p, const struct chain *chain)
{
	const struct repair *repair = &p->b->repair;
	u32 index = keymap_find(&repair->pair_ids, KEY(chain->site, chain->callee));

	if (index == NONE || !repair->pairs.at[index].is_continuation)
		return NONE;
	return find_sibling(p, chain, repair->pairs.at[index].first_half);
}

/* Return the path node of a chain, and make it if need be. The chain's parent has one already. */
static u32 place(struct placer *p, u32 id, u32 jumps)
{
	const struct chain *chain = &p->profile->chains.at[id];
	struct builder *b = p->b;
	u32 *path_node_of = b->graph->path_node_of, half;
	u32 at = chain->parent == NONE ? NONE : path_node_of[chain->parent];
	struct chain_route choice = { { .uncertain = true, .nr_hops = 1, .hops = { chain->site } },
				      NONE };

	if (path_node_of[id] != WAITING)
		return path_node_of[id];
	if (is_unhooked_frame(p, id))
		return path_node_of[id] = at;
	path_node_of[id] = PLACING;
	half = jumps < MAX_JUMPS ? first_half(p, chain) : NONE;
	if (half != NONE)
		return path_node_of[id] = place(p, half, jumps + 1);

	if (jumps < MAX_JUMPS)
		choice = choose_route(p, id);
	if (choice.sibling != NONE)
		at = place(p, choice.sibling, jumps + 1);
	expand_route(b, &choice.route, chain->callee);
	at = path_node_in(p, at, id,
			  b->hops.nr ? b->hops.at->from : b->graph->node_of[chain->callee]);
	vec_for_each(hop, &b->hops)
		at = add_call(p, at, id, *hop);
	return path_node_of[id] = at;
}

static void note_time(struct chain_value item, void *has_time)
{
	((bool *)has_time)[item.chain] = true;
}

void add_path_nodes(struct builder *b)
{
	const struct profile *profile = b->profile;
	struct placer p = { b, profile, xcalloc(profile->chains.nr, sizeof(*p.calls)),
			    xcalloc(profile->chains.nr, sizeof(*p.has_time)) };

	if (profile->times.taken)
		metric_time.for_each_value(profile, note_time, p.has_time);
	b->graph->path_node_of = xcalloc(profile->chains.nr, sizeof(*b->graph->path_node_of));
	for (u32 i = 0; i < profile->chains.nr; i++)
		b->graph->path_node_of[i] = WAITING;
	for (u32 i = 0; i < profile->chains.nr; i++)
		p.calls[i] = cpu_map_sum(&profile->chain_calls.at[i]);
	for (u32 i = 0; i < profile->chains.nr; i++)
		place(&p, i, 0);

	free(p.calls);
	free(p.has_time);
	keymap_free(&p.gaps);
	vec_free(&p.gap_path_nodes);
}
