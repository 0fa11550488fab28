// SPDX-License-Identifier: GPL-2.0-only
#include "profile/reach.h"
#include "profile/select.h"

struct search {
	const struct graph *graph;
	bool down;
	u32 *distance;
	u32 *contexts; /* in which each node has been reached */
	index_list next;
};

/*
 * A path stays in the contexts in which it began. Otherwise every function would
 * lead to every other, by way of the softirqs that run when a lock is dropped.
 */
static void step(struct search *s, u32 from, const struct link *link)
{
	u32 to = s->down ? link->to : link->from;
	u32 contexts = s->contexts[from] & (link->contexts ?: KMAG_ALL_CONTEXTS);

	if (!(contexts & ~s->contexts[to]))
		return;
	s->contexts[to] |= contexts;
	s->distance[to] = MIN(s->distance[to], s->distance[from] + 1);
	vec_push(&s->next, to);
}

u32 *reach_from(const struct graph *graph, const string_list *globs, bool down, u32 depth)
{
	struct search s = {
		.graph = graph,
		.down = down,
		.distance = xcalloc(graph->nodes.nr, sizeof(*s.distance)),
		.contexts = xcalloc(graph->nodes.nr, sizeof(*s.contexts)),
	};

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		s.distance[i] = function_matches(globs, graph->nodes.at[i].name) ? 0 : NONE;
		if (s.distance[i])
			continue;
		s.contexts[i] = KMAG_ALL_CONTEXTS;
		vec_push(&s.next, i);
	}
	for (u32 i = 0; i < s.next.nr; i++) {
		u32 id = s.next.at[i];
		const struct node *node = &graph->nodes.at[id];

		if (s.distance[id] >= depth)
			continue;
		vec_for_each(link, down ? &node->out : &node->in)
			step(&s, id, *link);
	}
	vec_free(&s.next);
	free(s.contexts);
	return s.distance;
}
