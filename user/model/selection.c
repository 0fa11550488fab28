// SPDX-License-Identifier: GPL-2.0-only
#include "model/selection.h"
#include "util/intern.h"
#include "util/text.h"

const struct selection select_all;

/* Do --filter, --function and --module keep @function? */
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

bool selection_has_function(const struct selection *selection, struct function_id function)
{
	if (selection->functions.nr && !function_id_matches(&selection->functions, function))
		return false;
	if (selection->modules.nr && !has_module(&selection->modules, function.module))
		return false;
	if (!selection->paths.nr)
		return true;
	if (!function.resolved)
		return path_guess_matches(&selection->paths, function.name, function.module);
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

static u64 calls_before(const struct interval *interval, const struct interval_count *count, u64 ns)
{
	u64 length = interval->to_ns - interval->from_ns, phase;

	if (ns <= interval->from_ns)
		return 0;
	if (ns >= interval->to_ns)
		return count->calls;
	/*
	 * If all edges rounded alike, those with one call would all have it at the same instant.
	 * Multiples of the golden ratio spread the points at which they round up evenly.
	 */
	phase = (count->edge + interval->from_ns) * 0x9e3779b97f4a7c15ULL;
	phase = (unsigned __int128)phase * length >> 64;
	return ((unsigned __int128)count->calls * (ns - interval->from_ns) + phase) / length;
}

/*
 * An interval does not say when its calls ran, so they are taken as evenly spread. Each falls at
 * one instant, so the calls of adjacent ranges add up exactly.
 */
u64 interval_calls_in(const struct interval *interval, const struct interval_count *count,
		      struct time_range range)
{
	return calls_before(interval, count, range.to_ns) -
	       calls_before(interval, count, range.from_ns);
}

static void add_calls_in(const struct profile *profile, struct time_range range, u64 *calls)
{
	vec_for_each(interval, &profile->intervals) {
		if (!interval_overlaps(interval, range))
			continue;
		for (u32 i = 0; i < interval->nr_counts; i++) {
			const struct interval_count *count =
				&profile->interval_counts.at[interval->first_count + i];

			calls[count->edge] += interval_calls_in(interval, count, range);
		}
	}
}

/* Say that counts are estimates if --time takes only a part of an interval. Else returns NULL. */
const char *selection_time_remark(const struct selection *selection, const struct profile *profile)
{
	struct time_range range = selection->time;

	vec_for_each(interval, &profile->intervals)
		if (interval->nr_counts && interval_overlaps(interval, range) &&
		    (interval->from_ns < range.from_ns || interval->to_ns > range.to_ns))
			return "counts are estimates: an interval that --time cuts adds calls in proportion";
	return NULL;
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
		add_calls_in(profile, selection->time, calls);
	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct edge *edge = &profile->edges.at[i];

		if (!selection_has_cpu_context(selection, edge->cpu, edge->context))
			calls[i] = 0;
		else if (!selection->time.to_ns)
			calls[i] = edge->calls;
	}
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
