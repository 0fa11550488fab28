// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "model/intervals.h"
#include "model/selection.h"
#include "model/tasks.h"
#include "util/intern.h"
#include "util/text.h"

const struct selection select_all;

/* A name such as "[pool]" also matches itself. An unknown @task, NULL, matches nothing. */
bool selection_has_task(const struct selection *selection, const char *task)
{
	vec_for_each(glob, &selection->tasks)
		if (task && (streq(*glob, task) || !fnmatch(*glob, task, 0)))
			return true;
	return !selection->tasks.nr;
}

/* Code outside vmlinux and the modules matches no glob, but only the name that it is shown by. */
static bool has_module(const string_list *globs, const char *module)
{
	if (module)
		return module_matches(globs, module);
	vec_for_each(glob, globs)
		if (streq(*glob, "[unknown]"))
			return true;
	return false;
}

/* Do --filter, --function and --module keep @function? */
bool selection_has_function(const struct selection *selection, struct function_id function)
{
	if (selection->functions.nr && !function_id_matches(&selection->functions, function))
		return false;
	if (selection->modules.nr && !has_module(&selection->modules, function.module))
		return false;
	if (!selection->paths.nr)
		return true;
	return function.file && path_matches(&selection->paths, function.file);
}

struct function_marks selection_mark_function(const struct selection *selection,
					      struct function_id function)
{
	return (struct function_marks){
		.selected = selection_has_function(selection, function),
		.hidden = function_id_matches(&selection->hide, function),
		.is_under = function_id_matches(&selection->under, function),
		.is_above = function_id_matches(&selection->above, function),
	};
}

static u32 one_further(u32 distance)
{
	return distance == NONE ? NONE : distance + 1;
}

/*
 * Keep the items that lie on a path from --under to --above of at most --depth calls.
 * Without --above a path may end anywhere. With neither, the depth counts from the roots.
 */
void selection_mark_paths(const struct selection *selection, struct path_marks *paths, u32 nr)
{
	__autofree u32 *down = xcalloc(nr, sizeof(*down));
	__autofree u32 *up = xcalloc(nr, sizeof(*up));

	for (u32 i = 0; i < nr; i++) {
		u32 parent = paths[i].parent;
		bool starts = selection->under.nr ? paths[i].is_under :
						    selection->above.nr || parent == NONE;

		if (!starts)
			down[i] = parent == NONE ? NONE : one_further(down[parent]);
		paths[i].is_goal = paths[i].is_above && down[i] != NONE;
		up[i] = selection->above.nr && !paths[i].is_goal ? NONE : 0;
	}
	for (u32 i = nr; i--;) {
		u32 parent = paths[i].parent;

		paths[i].kept = selection_has_distance(selection, down[i], up[i]);
		if (paths[i].kept && parent != NONE)
			up[parent] = MIN(up[parent], one_further(up[i]));
	}
}

/* Say that counts are estimates if --time takes only a part of an interval. Else returns NULL. */
const char *selection_time_remark(const struct selection *selection, const struct profile *profile)
{
	__cleanup(time_window_free) struct time_window scratch = {};

	if (selection->time.to_ns &&
	    profile_window(profile, selection->time, &scratch)->cuts_interval)
		return "counts are estimates: an interval that --time cuts adds calls in proportion";
	return NULL;
}

/* As profile_task_counts(), for the selected tasks, CPUs and contexts. */
task_count_list selection_count_tasks(const struct selection *selection,
				      const struct profile *profile)
{
	task_count_list counts = profile_task_counts(profile);
	u32 nr = 0;

	vec_for_each(count, &counts) {
		struct edge edge = profile_edge(profile, count->edge);

		if (selection_has_cpu_context(selection, edge.cpu, edge.context) &&
		    selection_has_task(selection, count->task))
			counts.at[nr++] = *count;
	}
	counts.nr = nr;
	return counts;
}

static u64 *count_edges_of_tasks(const struct selection *selection, const struct profile *profile)
{
	__autofree task_count_list counts = selection_count_tasks(selection, profile);
	u64 *calls = xcalloc(profile->edges.nr, sizeof(*calls));

	vec_for_each(count, &counts)
		calls[count->edge] += count->calls;
	return calls;
}

/* Return the calls of each edge that ran where and when @selection says. The caller frees them. */
u64 *selection_count_edges(const struct selection *selection, const struct profile *profile)
{
	__cleanup(time_window_free) struct time_window scratch = {};
	const struct time_window *window =
		selection->time.to_ns ? profile_window(profile, selection->time, &scratch) : NULL;
	u64 *calls;

	if (selection->tasks.nr)
		return count_edges_of_tasks(selection, profile);
	calls = xcalloc(profile->edges.nr, sizeof(*calls));
	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct edge edge = profile_edge(profile, i);

		if (selection_has_cpu_context(selection, edge.cpu, edge.context))
			calls[i] = window ? window->calls.at[i] : edge.calls;
	}
	return calls;
}

/* As selection_count_edges(), but for each pair. */
u64 *selection_count_pairs(const struct selection *selection, const struct profile *profile)
{
	__autofree u64 *of_edges = selection_count_edges(selection, profile);
	u64 *calls = xcalloc(profile->pairs.nr, sizeof(*calls));

	for (u32 i = 0; i < profile->edges.nr; i++)
		calls[profile->edges.at[i].pair] += of_edges[i];
	return calls;
}

/* Return the calls of @chain on the selected CPUs, or 0 if its context or task is not selected. */
u64 selection_count_chain(const struct selection *selection, const struct profile *profile,
			  u32 chain)
{
	const struct cpu_map *counts = &profile->chain_calls.at[chain];
	u64 calls = 0;

	if (!selection_has_task(selection, profile->chains.at[chain].task))
		return 0;
	for (u32 i = 0; i < counts->nr; i++)
		if (selection_has_cpu_context(selection, cpu_map_cpu(counts, i),
					      profile->chains.at[chain].context))
			calls += cpu_map_value(counts, i);
	return calls;
}

/* Spell @ns in seconds, with all of its digits, as --time takes it. */
const char *instant_text(u64 ns)
{
	u64 fraction = ns % NSEC_PER_SEC;
	int digits = 9;

	for (; digits && fraction % 10 == 0; digits--)
		fraction /= 10;
	return internf("%" PRIu64 "%s%.*" PRIu64 "s", (u64)(ns / NSEC_PER_SEC), digits ? "." : "",
		       digits, fraction);
}

static const char *describe_time(struct time_range range)
{
	return internf("--time %s..%s", instant_text(range.from_ns),
		       range.to_ns == UINT64_MAX ? "" : instant_text(range.to_ns));
}

/* Spell @selection as options. Returns NULL if it keeps everything. */
const char *selection_text(const struct selection *selection)
{
	string_list words = {};
	const char *text;

	add_labelled_list(&words, "--filter", &selection->paths);
	add_labelled_list(&words, "--function", &selection->functions);
	add_labelled_list(&words, "--module", &selection->modules);
	add_labelled_list(&words, "--under", &selection->under);
	add_labelled_list(&words, "--above", &selection->above);
	if (selection->depth)
		vec_push(&words, internf("--depth %u", selection->depth));
	if (selection->indirect)
		vec_push(&words, "--indirect");
	add_labelled_list(&words, "--hide", &selection->hide);
	if (selection->inside)
		vec_push(&words, "--inside");
	if (selection->min_calls)
		vec_push(&words, internf("--min-calls %" PRIu64, selection->min_calls));
	add_labelled_list(&words, "--task", &selection->tasks);
	if (selection->contexts)
		vec_push(&words, internf("--context %s", contexts_text(selection->contexts)));
	if (!cpu_set_is_empty(&selection->cpus))
		vec_push(&words, internf("--cpus %s", cpu_set_text(&selection->cpus)));
	if (selection->time.to_ns)
		vec_push(&words, describe_time(selection->time));
	text = words.nr ? join(&words, " ") : NULL;
	vec_free(&words);
	return text;
}
