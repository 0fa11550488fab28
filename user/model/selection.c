// SPDX-License-Identifier: GPL-2.0-only
#include "model/selection.h"
#include "util/intern.h"
#include "util/text.h"

const struct selection select_all;

static bool has_function(const struct selection *selection, const struct function_id *function)
{
	if (selection->functions.nr && !function_id_matches(&selection->functions, *function))
		return false;
	if (selection->modules.nr &&
	    !(function->module && module_matches(&selection->modules, function->module)))
		return false;
	if (!selection->paths.nr)
		return true;
	if (!function->resolved)
		return path_guess_matches(&selection->paths, function->name, function->module);
	return function->file && path_matches(&selection->paths, function->file);
}

struct function_marks selection_mark_function(const struct selection *selection,
					      struct function_id function)
{
	return (struct function_marks){
		.selected = has_function(selection, &function),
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
 * Keep the items that lie on a path from --under to --above that is no longer than --depth.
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

/* An interval is selected by its midpoint, so that two adjacent ranges share no call. */
static void add_calls_in(const struct profile *profile, const struct selection *selection,
			 u64 *calls)
{
	vec_for_each(interval, &profile->intervals) {
		if (!selection_has_time(selection, (interval->from_ns + interval->to_ns) / 2))
			continue;
		for (u32 i = 0; i < interval->nr_counts; i++) {
			const struct interval_count *count =
				&profile->interval_counts.at[interval->first_count + i];

			calls[count->edge] += count->calls;
		}
	}
}

bool selection_has_cpu_context(const struct selection *selection, u32 cpu,
			       enum kmag_context context)
{
	return (!selection->contexts || selection->contexts & BIT(context)) &&
	       (cpu_set_has(&selection->cpus, cpu) || cpu_set_is_empty(&selection->cpus));
}

/* Return the calls of each edge that ran where and when @selection says. The caller frees them. */
u64 *selection_count_edges(const struct selection *selection, const struct profile *profile)
{
	u64 *calls = xcalloc(profile->edges.nr, sizeof(*calls));

	if (selection->time.to_ns)
		add_calls_in(profile, selection, calls);
	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct edge *edge = &profile->edges.at[i];

		if (!selection_has_cpu_context(selection, edge->cpu, edge->context))
			calls[i] = 0;
		else if (!selection->time.to_ns)
			calls[i] = edge->calls;
	}
	return calls;
}

static const char *describe_time(struct time_range range)
{
	const char *from = internf("--time %gs..", (double)range.from_ns / NSEC_PER_SEC);

	return range.to_ns == UINT64_MAX ?
		       from :
		       internf("%s%gs", from, (double)range.to_ns / NSEC_PER_SEC);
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
