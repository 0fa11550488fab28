// SPDX-License-Identifier: GPL-2.0-only
/* Expands one recorded call into the edges that it passes: inlined functions and tail calls. */
#include "graph/builder.h"

/*
 * Add the hop from site @id to @callee, after one for each function that is inlined there. Each
 * hop gets the frame of its own caller, so that its line lies in the function that is named.
 */
static void add_hop(struct builder *b, u32 id, u32 kinds, u32 callee)
{
	const struct site *site = &b->profile->sites.at[id];
	const struct function *function = &b->profile->functions.at[callee];
	u32 host = b->graph->node_of[site->function];
	struct hop hop = { host, NONE, id, site->nr_frames ? 0 : NONE };

	for (u32 i = 1; i < site->nr_frames; i++) {
		const struct frame *frame = &b->profile->frames.at[site->first_frame + i];

		/* DWARF shows each half of a split function as inlined into the other. */
		if (frame->name == frame[-1].name) {
			hop.frame += hop.frame == i - 1;
			continue;
		}
		if (!(b->style & GRAPH_INLINE) ||
		    (is_split_part(function->name) && frame->name == source_name(function->name)))
			continue;
		hop.to = inlined_node(b, host, frame);
		hop.kinds = EDGE_INLINED | (kinds & EDGE_UNPROVEN);
		vec_push(&b->hops, hop);
		hop = (struct hop){ hop.to, NONE, id, i };
	}
	hop.to = b->graph->node_of[callee];
	hop.kinds = kinds;
	vec_push(&b->hops, hop);
}

void expand_site(struct builder *b, u32 site, u32 kinds, u32 callee)
{
	b->hops.nr = 0;
	add_hop(b, site, kinds, callee);
}

/* Does @site go from f on to f.part.0 or f.cold? That is neither recursion nor another call. */
static bool stays_within(const struct builder *b, u32 site, u32 callee)
{
	u32 caller = b->profile->sites.at[site].function;

	return !(b->style & GRAPH_RAW) && caller != callee &&
	       b->graph->node_of[caller] == b->graph->node_of[callee] &&
	       is_split_part(b->profile->functions.at[callee].name);
}

/* This adds no hop if the call only continues one that is counted already. */
void expand_route(struct builder *b, const struct route *route, u32 callee)
{
	const struct site *sites = b->profile->sites.at;
	u32 last = route->nr_hops - 1;

	b->hops.nr = 0;
	/* For f.part.0, count the call of f instead, if f itself was not counted. */
	while (last && stays_within(b, route->hops[last], callee))
		callee = sites[route->hops[last--]].function;
	if (stays_within(b, route->hops[last], callee) &&
	    b->repair.counted[sites[route->hops[last]].function])
		return;

	for (u32 i = 0; i <= last; i++) {
		u32 id = route->hops[i];
		u32 kinds = site_edge_kinds(&sites[id]) | (route->uncertain ? EDGE_UNCERTAIN : 0);

		if (i == last)
			add_hop(b, id, kinds, callee);
		else if (!stays_within(b, id, sites[id].target))
			add_hop(b, id, kinds | EDGE_UNSEEN, sites[id].target);
	}
}
