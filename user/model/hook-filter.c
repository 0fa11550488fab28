// SPDX-License-Identifier: GPL-2.0-only
#include "model/hook-filter.h"
#include "model/selection.h"
#include "util/intern.h"
#include "util/text.h"

/* Add a phrase for each limit that @filter sets, such as "functions tcp_*". */
void hook_filter_describe(string_list *phrases, const struct hook_filter *filter)
{
	add_labelled_list(phrases, "functions", &filter->functions);
	add_labelled_list(phrases, "exclude", &filter->exclude);
	add_labelled_list(phrases, "modules", &filter->modules);
	add_labelled_list(phrases, "paths", &filter->paths);
	add_labelled_list(phrases, BENEATH_LABEL, &filter->under);
}

/* May @filter choose @function, as far as its names tell? Its module is not checked. */
bool hook_filter_may_have(const struct hook_filter *filter, struct function_id function)
{
	return (!filter->functions.nr || function_may_match(&filter->functions, function)) &&
	       !function_id_matches(&filter->exclude, function);
}

/* After hook_filter_may_have(): does @filter choose @function, now that its file is known? */
bool hook_filter_has_source(const struct hook_filter *filter, struct function_id function)
{
	if (patterns_name_a_file(&filter->functions) &&
	    !function_id_matches(&filter->functions, function))
		return false;
	if (function_id_matches(&filter->exclude, function))
		return false;
	return !filter->paths.nr || (function.file && path_matches(&filter->paths, function.file));
}

/* If @phrase is "LABEL ITEM,...", add its items to @items. */
static bool parse_phrase(const char *phrase, const char *label, string_list *items)
{
	const char *rest = skip_prefix(phrase, label);

	while (rest && *rest++) {
		size_t len = strcspn(rest, ",");

		vec_push(items, intern_len(rest, len));
		rest += len;
	}
	return rest;
}

/* Whether a pattern also took a function's clones and aliases depends on who recorded. */
static enum hook_state state_by_name(const string_list *patterns, struct function_id function,
				     enum hook_state if_named, enum hook_state otherwise)
{
	if (matches_any(patterns->at, patterns->nr, function.name))
		return if_named;
	if (function.file ? function_id_matches(patterns, function) :
			    function_may_match(patterns, function))
		return HOOK_UNKNOWN;
	return otherwise;
}

/* What one @phrase of hook_filter_describe() says about @function. */
static enum hook_state state_by_phrase(const char *phrase, struct function_id function)
{
	__autofree string_list items = {};

	if (parse_phrase(phrase, "functions", &items))
		return state_by_name(&items, function, HOOK_ON, HOOK_OFF);
	if (parse_phrase(phrase, "exclude", &items))
		return state_by_name(&items, function, HOOK_OFF, HOOK_ON);
	if (parse_phrase(phrase, "modules", &items))
		return module_matches(&items, function.module) ? HOOK_ON : HOOK_OFF;
	if (parse_phrase(phrase, "paths", &items) && is_source_file(function.file))
		return path_matches(&items, function.file) ? HOOK_ON : HOOK_OFF;
	return HOOK_UNKNOWN;
}

static enum hook_state state_in_trace(const struct profile *profile,
				      const struct function *function)
{
	vec_for_each(point, &profile->trace.points)
		if (point->type == KMAG_POINT_CALL && !point->refused &&
		    &profile->functions.at[point->function] == function)
			return HOOK_ON;
	return HOOK_OFF;
}

/* May a limit have kept the function @name from being hooked; or with NULL, any function? */
bool profile_may_exclude(const struct profile *profile, const char *name)
{
	vec_for_each(phrase, &profile->hooked)
		if (!skip_prefix(*phrase, BENEATH_LABEL) &&
		    (!name || state_by_phrase(*phrase, (struct function_id){ name }) != HOOK_ON))
			return true;
	return false;
}

/* Was @function, one of @profile's, hooked? If so, it ran only if it has calls. */
enum hook_state profile_hook_state(const struct profile *profile, const struct function *function)
{
	struct function_id id = profile_function_id(profile, function);
	bool is_hooked = function->traits & FUNCTION_HOOKABLE;

	if (profile->tracer || profile->event || !id.module)
		return HOOK_UNKNOWN;
	if (!trace_keeps_all(&profile->trace))
		return HOOK_UNKNOWN;
	if (profile->trace.points.nr && !profile->trace.is_whole)
		return state_in_trace(profile, function);
	vec_for_each(phrase, &profile->hooked) {
		enum hook_state state = state_by_phrase(*phrase, id);

		/* In a sum, a limit may be that of only one of the recordings. */
		if (state == HOOK_OFF && !profile_is_sum(profile))
			return HOOK_OFF;
		is_hooked &= state == HOOK_ON;
	}
	return is_hooked ? HOOK_ON : HOOK_UNKNOWN;
}
