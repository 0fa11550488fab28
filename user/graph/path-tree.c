// SPDX-License-Identifier: GPL-2.0-only
/*
 * From chains to steps. The hook sees a function that was jumped to as a sibling of
 * the one that jumped, from the same site; here it moves beneath that one.
 */
#include "graph/builder.h"
#include "graph/path-select.h"

/* In step_of, while a chain waits for its turn or for a sibling. */
#define WAITING (NONE - 1)
#define PLACING (NONE - 2)

/* A longer run of tail calls is left as recorded. */
#define MAX_JUMPS 64

struct placer {
	struct builder *b;
	const struct profile *profile;
	u64 *calls; /* of each chain, on all CPUs */
	struct keymap gaps;
	index_list gap_steps;
};

u32 add_step(struct builder *b, struct step step)
{
	b->graph->nodes.at[step.node].on_path = true;
	vec_push(&b->graph->steps, step);
	return b->graph->steps.nr - 1;
}

static u32 add_call(struct placer *p, u32 parent, u32 chain, struct hop hop)
{
	return add_step(p->b, (struct step){ parent, hop.to, chain, hop.site, hop.frame, hop.kinds,
					     NONE });
}

static bool is_no_caller(const struct node *node)
{
	return streq(node->name, KMAG_NAME_UNKNOWN) || streq(node->name, ALL_STACKS);
}

/* The step in @node that makes a call beneath @parent: that one, or one that was not hooked. */
static u32 step_in(struct placer *p, u32 parent, u32 chain, u32 node)
{
	const struct graph *graph = p->b->graph;
	u32 gap;

	if (parent == NONE ? is_no_caller(&graph->nodes.at[node]) :
			     graph->steps.at[parent].node == node)
		return parent;
	gap = keymap_add(&p->gaps, KEY(parent, node, p->profile->chains.at[chain].context));
	if (gap == p->gap_steps.nr)
		vec_push(&p->gap_steps,
			 add_call(p, parent, chain,
				  (struct hop){ NONE, node, NONE, NONE, ARC_UNSEEN }));
	return p->gap_steps.at[gap];
}

static u32 find_sibling(const struct placer *p, const struct chain *chain, u32 callee)
{
	/* An interrupt's first functions raise the context, and its last lower it. */
	for (u32 i = 0; i < KMAG_NR_CONTEXTS; i++) {
		u32 id = keymap_find(&p->profile->chain_ids,
				     KEY(KEY_PAIR(chain->site, callee), chain->parent,
					 (chain->context + i) % KMAG_NR_CONTEXTS));

		if (id != NONE && p->b->graph->step_of[id] != PLACING)
			return id;
	}
	return NONE;
}

struct choice {
	struct route route;
	u32 sibling; /* that jumped, or NONE */
};

/* All calls of a chain take one route, since nobody knows how to divide what lies beneath. */
static struct choice choose_route(const struct placer *p, u32 id)
{
	const struct chain *chain = &p->profile->chains.at[id];
	const struct repair *repair = &p->b->repair;
	u32 index = keymap_find(&repair->pair_ids, KEY(chain->site, chain->callee));
	struct choice best = { { .nr_hops = 1, .hops = { chain->site } }, NONE };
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
			best = (struct choice){ *route, sibling };
		nr_possible++;
		nr_equal += equal;
	}
	if (nr_possible > 1 && nr_equal != 1)
		best.route.uncertain = true;
	return best;
}

/* A frame that the unwinder found at the start, and that no later chain could have. */
static bool is_unhooked_frame(const struct placer *p, u32 id)
{
	u32 traits = p->profile->functions.at[p->profile->chains.at[id].callee].traits;

	return p->profile->chain_entries && !p->calls[id] && traits & FUNCTION_RESOLVED &&
	       !(traits & FUNCTION_HOOKABLE) &&
	       !p->b->repair.counted[p->profile->chains.at[id].callee];
}

/* Without debug files: the chain of f, if this is the f.part.0 that it went on to. */
static u32 first_half(const struct placer *p, const struct chain *chain)
{
	const struct repair *repair = &p->b->repair;
	u32 index = keymap_find(&repair->pair_ids, KEY(chain->site, chain->callee));

	if (index == NONE || !repair->pairs.at[index].is_continuation)
		return NONE;
	return find_sibling(p, chain, repair->pairs.at[index].first_half);
}

/* Returns the step of a chain whose parent has been placed. */
static u32 place(struct placer *p, u32 id, u32 jumps)
{
	const struct chain *chain = &p->profile->chains.at[id];
	struct builder *b = p->b;
	u32 *step_of = b->graph->step_of, half;
	u32 at = chain->parent == NONE ? NONE : step_of[chain->parent];
	struct choice choice = { { .uncertain = true, .nr_hops = 1, .hops = { chain->site } },
				 NONE };

	if (step_of[id] != WAITING)
		return step_of[id];
	if (is_unhooked_frame(p, id))
		return step_of[id] = at;
	step_of[id] = PLACING;
	half = jumps < MAX_JUMPS ? first_half(p, chain) : NONE;
	if (half != NONE)
		return step_of[id] = place(p, half, jumps + 1);

	if (jumps < MAX_JUMPS)
		choice = choose_route(p, id);
	if (choice.sibling != NONE)
		at = place(p, choice.sibling, jumps + 1);
	expand_route(b, &choice.route, chain->callee);
	at = step_in(p, at, id, b->hops.nr ? b->hops.at->from : b->graph->node_of[chain->callee]);
	vec_for_each(hop, &b->hops)
		at = add_call(p, at, id, *hop);
	return step_of[id] = at;
}

static void count_steps(struct graph *graph, const struct selection *selection)
{
	const struct profile *profile = graph->profile;

	vec_for_each(share, &profile->shares) {
		u32 id = graph->step_of[share->chain];

		if (id == NONE || !share_is_selected(profile, selection, share))
			continue;
		/* The second half of a function is no second call, but a sample may end there. */
		if (profile->event || (graph->steps.at[id].chain == share->chain &&
				       !(graph->steps.at[id].kinds & ARC_UNCOUNTED)))
			graph->steps.at[id].calls += share->calls;
		graph->steps.at[id].period += share->period;
	}
}

void add_steps(struct builder *b, const struct selection *selection)
{
	const struct profile *profile = b->profile;
	struct placer p = { b, profile, xcalloc(profile->chains.nr, sizeof(*p.calls)) };

	b->graph->step_of = xcalloc(profile->chains.nr, sizeof(*b->graph->step_of));
	for (u32 i = 0; i < profile->chains.nr; i++)
		b->graph->step_of[i] = WAITING;
	vec_for_each(share, &profile->shares)
		p.calls[share->chain] += share->calls;
	for (u32 i = 0; i < profile->chains.nr; i++)
		place(&p, i, 0);
	count_steps(b->graph, selection);

	free(p.calls);
	keymap_free(&p.gaps);
	vec_free(&p.gap_steps);
}
