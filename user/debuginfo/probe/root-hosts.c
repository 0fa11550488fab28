// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/root-hosts.h"
#include "debuginfo/run-queries.h"
#include "model/match.h"
#include "model/selection.h"

/* Returns a query for each other function in the units that have a root. */
static query_list query_neighbours(const struct planner *planner)
{
	const string_list *under = &planner->request->filter->under;
	const struct debug_file *file = planner->file;
	__cleanup(keymap_free) struct keymap units = {};
	query_list queries = {};

	vec_for_each(symbol, &file->symbols)
		if (function_may_match(under, (struct function_id){ symbol->name }))
			keymap_add(&units, KEY(planner_unit_at(planner, symbol->address)));
	vec_for_each(symbol, &file->symbols)
		if (symbol->size && !is_cold_part(symbol->name) &&
		    !function_may_match(under, (struct function_id){ symbol->name }) &&
		    keymap_find(&units, KEY(planner_unit_at(planner, symbol->address))) != NONE)
			vec_push(&queries,
				 { symbol->address, symbol - file->symbols.at, QUERY_INLINED });
	return queries;
}

void find_root_hosts(struct planner *planner)
{
	const string_list *under = &planner->request->filter->under;
	__cleanup(queries_free) query_list queries = {};

	keymap_free(&planner->hosts);
	if (!under->nr || !planner->file->dwarf)
		return;
	queries = query_neighbours(planner);
	run_queries(planner->file, &queries);
	vec_for_each(query, &queries)
		for (u32 i = 1; i < query->frames.nr; i++)
			if (function_id_matches(under, frame_function_id(&query->frames.at[i])))
				keymap_add(&planner->hosts, KEY(query->address));
}
