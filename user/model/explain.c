// SPDX-License-Identifier: GPL-2.0-only
#include "model/activity.h"
#include "model/caption.h"
#include "model/explain.h"
#include "model/hook-filter.h"
#include "model/tasks.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"
#include "util/text.h"

#define MAX_TASKS_NAMED 8

#define MAX_FILES_NAMED 3

#define empty(...) (set_error(__VA_ARGS__), ERR_EMPTY)

/* Below, @one is a selection that has only one of --filter, --function and --module. */
static const string_list *patterns_of(const struct selection *one)
{
	return one->paths.nr ? &one->paths : one->modules.nr ? &one->modules : &one->functions;
}

static const char *subject_of(const struct selection *one)
{
	return internf("%s'%s'", one->functions.nr ? "" : "the code of ",
		       join(patterns_of(one), ","));
}

/* Spell the times, contexts and CPUs of @activity, as far as @selection limits them. */
static const char *describe_activity(const struct activity *activity,
				     const struct selection *selection)
{
	const char *cpus = cpu_set_text(&activity->cpus);
	__autofree string_list phrases = {};

	if (selection->time.to_ns && activity->time.to_ns)
		vec_push(&phrases,
			 internf("between %s and %s", latency_text(activity->time.from_ns).text,
				 latency_text(activity->time.to_ns).text));
	if (selection->contexts)
		vec_push(&phrases, internf("in %s context", contexts_text(activity->contexts)));
	if (!cpu_set_is_empty(&selection->cpus))
		vec_push(&phrases, internf("on CPU%s %s", *cpus && !strpbrk(cpus, ",-") ? "" : "s",
					   *cpus ? cpus : "that the recording does not name"));
	return phrases.nr ? join(&phrases, ", ") : "at other times";
}

static int explain_elsewhere(const struct explainer *explainer, const struct selection *one,
			     const struct activity *activity)
{
	const struct selection *selection = explainer->selection;
	const struct profile *profile = explainer->profile;
	const char *limits = selection_text(&(struct selection){ .contexts = selection->contexts,
								 .cpus = selection->cpus,
								 .time = selection->time });
	/* Samples, lost calls and unhooked functions cannot show that something did not run. */
	bool is_sure = activity->is_counted && !profile->event && !profile->dropped &&
		       (one->functions.nr || profile_is_complete(profile));

	if (activity->is_near)
		return empty(
			"%s ran in an interval that %s cuts, but that part's share is less than one call; widen the range",
			subject_of(one), limits);
	return empty("%s %s within %s; it ran %s", subject_of(one),
		     is_sure ? "did not run" : "was not seen", limits,
		     describe_activity(activity, selection));
}

static bool is_inlined_at(const struct profile *profile, const struct site *site,
			  const string_list *globs)
{
	for (u32 i = 1; i < site->nr_frames; i++)
		if (function_id_matches(
			    globs, frame_function_id(&profile->frames.at[site->first_frame + i])))
			return true;
	return false;
}

/* Returns 0 unless the recording has an inlined function that @globs match. */
static int explain_inlined(const struct explainer *explainer, const string_list *globs)
{
	const struct profile *profile = explainer->profile;
	__autofree u64 *calls = selection_count_pairs(explainer->selection, profile);
	const char *names = join(globs, ",");

	for (u32 i = 0; i < profile->pairs.nr; i++)
		if (calls[i] &&
		    is_inlined_at(profile, &profile->sites.at[profile->pairs.at[i].site], globs))
			return empty("the compiler inlined '%s' wherever it ran; %s", names,
				     profile->trace.points.nr ? "trace it with --at" :
								"add --inline to see it");
	vec_for_each(site, &profile->sites)
		if (is_inlined_at(profile, site, globs))
			return empty(
				"the compiler inlined '%s', as into %s, and it made no call that is selected",
				names, source_name(profile->functions.at[site->function].name));
	return 0;
}

/* Returns 0 unless @globs match a function that the recording names, though it has no calls. */
static int explain_idle(const struct profile *profile, const string_list *globs)
{
	const char *names = join(globs, ",");
	u32 states = 0, traits = 0;

	vec_for_each(function, &profile->functions) {
		if (!function_id_matches(globs, profile_function_id(profile, function)))
			continue;
		states |= BIT(profile_hook_state(profile, function));
		traits |= function->traits;
	}
	if (!states)
		return 0;
	if (states == BIT(HOOK_ON) && !profile->dropped)
		return empty("'%s' was hooked, and was never called", names);
	if (states == BIT(HOOK_OFF))
		set_error("'%s' was not hooked, so the recording cannot tell whether it ran",
			  names);
	else if (profile_is_complete(profile) && !(traits & FUNCTION_HOOKABLE))
		set_error("'%s' was not seen to run, but ftrace may be unable to hook it", names);
	else
		set_error("'%s' was not seen to run", names);
	return add_hook_limits(profile);
}

/* Returns 0 unless @pattern is NAME@FILE, and the recording has NAME in another file. */
static int explain_other_file(const struct profile *profile, const char *pattern)
{
	const char *name = pattern_glob(pattern);
	__autofree string_list files = {};

	vec_for_each(function, &profile->functions) {
		struct function_id id = profile_function_id(profile, function);

		if (!one_pattern_matches(name, id))
			continue;
		if (id.file)
			add_once(&files, id.file);
		else if (id.module && !function->traits)
			return empty("the source file of '%s' is unknown; leave out '%s'", name,
				     pattern + strlen(name));
	}
	if (!files.nr)
		return 0;
	return empty("no function in the recording matches '%s'; it has '%s' in %s", pattern, name,
		     join_some(&files, ", ", MAX_FILES_NAMED));
}

/* Add the names of @function that a pattern of @one could have been meant for. */
static void add_candidates(string_list *names, const struct selection *one,
			   struct function_id function)
{
	if (one->functions.nr)
		vec_push(names, source_name(function.name));
	else if (one->modules.nr && function.module)
		vec_push(names, function.module);
	else if (one->paths.nr && function.file)
		for (const char *path = function.file; strlen(path) > 1; path = path_dir(path))
			vec_push(names, path);
}

static int explain_unknown(const struct explainer *explainer, const struct selection *one)
{
	const struct profile *profile = explainer->profile;
	const string_list *patterns = patterns_of(one);
	__autofree string_list names = {};

	vec_for_each(function, &explainer->present)
		add_candidates(&names, one, *function);
	vec_for_each(pair, &profile->pairs)
		add_candidates(&names, one,
			       profile_function_id(profile, &profile->functions.at[pair->callee]));
	set_error("no %s in the recording matches '%s'; the nearest are: %s",
		  one->paths.nr	  ? "source path" :
		  one->modules.nr ? "module" :
				    "function",
		  join(patterns, ","), near_matches(patterns->at[0], &names));
	return add_hook_limits(profile);
}

static int check_patterns(const struct explainer *explainer, const struct selection *one)
{
	const struct profile *profile = explainer->profile;
	struct activity activity;

	if (!selection_narrows_functions(one))
		return 0;
	vec_for_each(function, &explainer->present)
		if (selection_has_function(one, *function))
			return 0;
	find_activity(&activity, profile, one, explainer->selection);
	if (activity.contexts)
		return activity.is_selected ? 0 : explain_elsewhere(explainer, one, &activity);
	if (one->functions.nr && (explain_inlined(explainer, &one->functions) ||
				  explain_idle(profile, &one->functions) ||
				  explain_other_file(profile, one->functions.at[0])))
		return ERR_EMPTY;
	return explain_unknown(explainer, one);
}

int check_function_patterns(const struct explainer *explainer, const string_list *globs)
{
	return check_patterns(explainer, &(struct selection){ .functions = *globs });
}

int check_selection_patterns(const struct explainer *explainer)
{
	const struct selection *selection = explainer->selection;

	if (check_patterns(explainer, &(struct selection){ .paths = selection->paths }) ||
	    check_function_patterns(explainer, &selection->functions) ||
	    check_function_patterns(explainer, &selection->under) ||
	    check_function_patterns(explainer, &selection->above))
		return ERR_EMPTY;
	return check_patterns(explainer, &(struct selection){ .modules = selection->modules });
}

static const char *describe_paths(const struct selection *selection)
{
	const char *under = join(&selection->under, ","), *above = join(&selection->above, ",");
	const char *text = !selection->above.nr ? internf("from '%s'", under) :
			   !selection->under.nr ? internf("to '%s'", above) :
						  internf("from '%s' to '%s'", under, above);

	if (!selection->depth || selection->depth == NONE)
		return text;
	return internf("%s within --depth %u", text, selection->depth);
}

int explain_combination(const struct explainer *explainer)
{
	const struct selection *selection = explainer->selection;
	u32 nr_lists = !!selection->paths.nr + !!selection->functions.nr + !!selection->modules.nr;
	bool by_paths = selection_narrows_paths(selection) && !selection->hide.nr &&
			!selection->indirect && !selection->inside && !selection->min_calls;

	if (by_paths && nr_lists == 1)
		set_error("%s ran, but on no recorded path %s", subject_of(selection),
			  describe_paths(selection));
	else if (by_paths && !nr_lists && selection->under.nr && selection->above.nr)
		set_error("no recorded path leads %s", describe_paths(selection));
	else
		set_error("nothing matches all of %s; leave out one of these",
			  selection_text(selection));
	return add_hook_limits(explainer->profile);
}

/* Say why @function has no calls of its own, though it made some. */
const char *describe_uncounted(const struct profile *profile, const struct function *function)
{
	enum hook_state state = profile_hook_state(profile, function);
	bool lacks_hook = (function->traits & (FUNCTION_RESOLVED | FUNCTION_HOOKABLE)) ==
			  FUNCTION_RESOLVED;
	const char *why = "it was not hooked, or was called before the selected time";

	if (state == HOOK_OFF || (lacks_hook && profile_is_complete(profile)))
		why = "it was not hooked";
	else if (state == HOOK_ON && !profile->dropped)
		why = "it was called before the selected time, or on another CPU";
	return internf("%s ran, but has no count: %s", source_name(function->name), why);
}

int add_hook_limits(const struct profile *profile)
{
	const char *limits = profile_hook_limits(profile);

	if (limits)
		set_error("%s. Mind that %s", last_error(), limits);
	return ERR_EMPTY;
}

/* Fails with ERR_EMPTY if a glob of --task matches no task of the recording. */
int check_task_patterns(const struct profile *profile, const struct selection *selection)
{
	__autofree string_list names = {};

	if (selection->tasks.nr)
		names = profile_task_names(profile);
	return check_task_names(&names, selection);
}

/* Fails with ERR_EMPTY if a pattern of --task matches none of @names. */
int check_task_names(const string_list *names, const struct selection *selection)
{
	vec_for_each(glob, &selection->tasks) {
		const struct selection one = { .tasks = { (const char **)glob, 1, 1 } };
		bool matches = false;

		vec_for_each(name, names)
			matches |= selection_has_task(&one, *name);
		if (matches)
			continue;
		set_error("no task's name matches '%s'; the recording has %s", intern(*glob),
			  names->nr ? join_some(names, ", ", MAX_TASKS_NAMED) :
				      "no names of tasks");
		return ERR_EMPTY;
	}
	return 0;
}
