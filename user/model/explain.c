// SPDX-License-Identifier: GPL-2.0-only
#include "model/caption.h"
#include "model/explain.h"
#include "model/match.h"
#include "util/error.h"
#include "util/suggest.h"

enum pattern_kind { PATHS, FUNCTIONS, MODULES };

static bool is_inlined(const struct profile *profile, const string_list *globs)
{
	vec_for_each(edge, &profile->edges) {
		const struct site *site = &profile->sites.at[edge->site];

		for (u32 i = 1; i < site->nr_frames; i++)
			if (function_id_matches(
				    globs,
				    frame_function_id(&profile->frames.at[site->first_frame + i])))
				return true;
	}
	return false;
}

/* Does one of @patterns match @function? Adds the names that could have been meant to @names. */
static bool try_function(const string_list *patterns, enum pattern_kind kind,
			 const struct function_id *function, string_list *names)
{
	if (kind == FUNCTIONS || (kind == PATHS && !function->resolved)) {
		vec_push(names, function->name);
		return kind == PATHS ?
			       path_guess_matches(patterns, function->name, function->module) :
			       function_id_matches(patterns, *function);
	}
	if (kind == MODULES && function->module) {
		vec_push(names, function->module);
		return module_matches(patterns, function->module);
	}
	if (kind != PATHS || !function->file)
		return false;
	for (const char *path = function->file; strlen(path) > 1; path = path_dir(path))
		vec_push(names, path);
	return path_matches(patterns, function->file);
}

static int check_patterns(const string_list *patterns, enum pattern_kind kind,
			  const function_id_list *known)
{
	static const char *const what[] = { "source path", "function", "module" };
	__autofree string_list names = {};

	if (!patterns->nr)
		return 0;
	vec_for_each(function, known)
		if (try_function(patterns, kind, function, &names))
			return 0;
	set_error("no %s in the recording matches '%s'; the nearest are: %s", what[kind],
		  join(patterns, ","), near_matches(patterns->at[0], &names));
	return ERR_EMPTY;
}

int check_function_patterns(const string_list *globs, const struct profile *profile,
			    const function_id_list *known)
{
	int err = check_patterns(globs, FUNCTIONS, known);

	if (err && profile && is_inlined(profile, globs))
		set_error("the compiler inlined '%s' wherever it ran; add --inline to see it",
			  join(globs, ","));
	return err;
}

int check_selection_patterns(const struct selection *selection, const struct profile *profile,
			     const function_id_list *known)
{
	if (check_patterns(&selection->paths, PATHS, known) ||
	    check_function_patterns(&selection->functions, profile, known) ||
	    check_function_patterns(&selection->under, profile, known) ||
	    check_function_patterns(&selection->above, profile, known))
		return ERR_EMPTY;
	return check_patterns(&selection->modules, MODULES, known);
}

int add_hook_limits(const struct profile *profile)
{
	const char *limits = profile_hook_limits(profile);

	if (limits)
		set_error("%s. Mind that %s", last_error(), limits);
	return ERR_EMPTY;
}
