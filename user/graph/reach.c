// SPDX-License-Identifier: GPL-2.0-only
#include "graph/reach.h"
#include "model/match.h"

u32 *reach_from(const struct graph *graph, const string_list *globs, bool down,
		enum kmag_context context)
{
	u32 *distance = xcalloc(graph->nodes.nr, sizeof(*distance));
	index_list next = {};

	for (u32 i = 0; globs->nr && i < graph->nodes.nr; i++) {
		if (function_id_matches(globs, node_function_id(&graph->nodes.at[i])))
			vec_push(&next, i);
		else
			distance[i] = NONE;
	}
	for (u32 i = 0; i < next.nr; i++) {
		u32 from = next.at[i];
		const struct node *node = &graph->nodes.at[from];

		vec_for_each(edge, down ? &node->out : &node->in) {
			u32 to = down ? (*edge)->to : (*edge)->from;
			u32 contexts = (*edge)->contexts ?: KMAG_ALL_CONTEXTS;

			if (distance[to] != NONE || !(contexts & BIT(context)))
				continue;
			distance[to] = distance[from] + 1;
			vec_push(&next, to);
		}
	}
	vec_free(&next);
	return distance;
}
