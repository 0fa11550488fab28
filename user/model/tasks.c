// SPDX-License-Identifier: GPL-2.0-only
#include "model/tasks.h"

static void add_chain_counts(task_count_list *counts, const struct profile *profile)
{
	for_each_chain_count(count, profile) {
		const struct chain *chain = &profile->chains.at[count->chain];
		u32 pair = profile_find_pair(profile, chain->site, chain->callee, chain->context);
		u32 edge = profile_pair_edge(profile, pair, count->cpu);

		if (edge != NONE)
			vec_push(counts, { edge, chain->task, count->calls });
	}
}

/*
 * Divide each edge's calls among the tasks. An edge and a task may have several items. Calls that
 * got no chain have no task.
 */
task_count_list profile_task_counts(const struct profile *profile)
{
	__autofree u64 *left = xcalloc(profile->edges.nr, sizeof(*left));
	task_count_list counts = {};

	vec_for_each(count, &profile->task_counts)
		vec_push(&counts, *count);
	if (!counts.nr)
		add_chain_counts(&counts, profile);
	for (u32 i = 0; i < profile->edges.nr; i++)
		left[i] = profile->edges.at[i].calls;
	/* A call that its edge has dropped may still be in a chain. */
	vec_for_each(count, &counts) {
		count->calls = MIN(count->calls, left[count->edge]);
		left[count->edge] -= count->calls;
	}
	for (u32 i = 0; i < profile->edges.nr; i++)
		if (left[i])
			vec_push(&counts, { i, NULL, left[i] });
	return counts;
}

static void add_name(string_list *names, struct keymap *ids, const char *name)
{
	if (name && keymap_add(ids, KEY(KEY_PTR(name))) == names->nr)
		vec_push(names, name);
}

string_list profile_task_names(const struct profile *profile)
{
	__cleanup(keymap_free) struct keymap ids = {};
	string_list names = {};

	vec_for_each(count, &profile->task_counts)
		add_name(&names, &ids, count->task);
	vec_for_each(chain, &profile->chains)
		if (chain->parent == NONE)
			add_name(&names, &ids, chain->task);
	return names;
}

/*
 * Move the chains of @from, a profile that has nothing else, into @profile. Nothing but counts may
 * refer to the old ones.
 */
void profile_replace_chains(struct profile *profile, struct profile *from)
{
	profile_free_chains(profile);
	profile->chains = from->chains;
	profile->chain_ids = from->chain_ids;
	profile->chain_calls = from->chain_calls;
	profile->chain_periods = from->chain_periods;
	profile->nr_chain_counts = from->nr_chain_counts;
	profile->chained = from->chained;
	profile->names_tasks |= from->names_tasks;
}

/* Chains that become equal are added up. Nothing but counts may refer to the chains. */
void profile_rename_tasks(struct profile *profile, task_namer *name_of, void *context)
{
	__autofree u32 *ids = xcalloc(profile->chains.nr, sizeof(*ids));
	struct profile renamed = {};

	for (u32 i = 0; i < profile->chains.nr; i++) {
		struct chain chain = profile->chains.at[i];

		if (chain.parent == NONE)
			chain.task = name_of(chain.task, context);
		else
			chain.parent = ids[chain.parent];
		ids[i] = profile_add_chain(&renamed, chain);
	}
	for_each_chain_count(count, profile)
		profile_count_chain(&renamed, (struct chain_count){ ids[count->chain], count->cpu,
								    count->calls, count->period });
	profile_replace_chains(profile, &renamed);
}
