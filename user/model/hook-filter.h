/* SPDX-License-Identifier: GPL-2.0-only */
/* Which functions a recording hooks. Which ones an output shows is a struct selection. */
#ifndef KMAG_MODEL_HOOK_FILTER_H
#define KMAG_MODEL_HOOK_FILTER_H

#include "model/match.h"
#include "model/profile.h"

/* The phrase for @under starts with these words. */
#define BENEATH_LABEL "calls beneath"

/* A zeroed filter hooks every function. */
struct hook_filter {
	string_list functions;
	string_list exclude;
	string_list modules;
	string_list paths;
	string_list under; /* count only the calls beneath these functions */
	string_list until; /* a call of one of these ends a flight recording */
};

/* Does @filter leave some functions unhooked? Its @under and @until do not. */
static inline bool hook_filter_narrows(const struct hook_filter *filter)
{
	return filter->functions.nr || filter->exclude.nr || filter->modules.nr || filter->paths.nr;
}

static inline bool hook_filter_needs_source(const struct hook_filter *filter)
{
	return filter->paths.nr || patterns_name_a_file(&filter->functions) ||
	       patterns_name_a_file(&filter->exclude);
}

bool hook_filter_may_have(const struct hook_filter *filter, struct function_id function);
bool hook_filter_has_source(const struct hook_filter *filter, struct function_id function);
void hook_filter_describe(string_list *phrases, const struct hook_filter *filter);

enum hook_state { HOOK_UNKNOWN, HOOK_OFF, HOOK_ON };

bool profile_may_exclude(const struct profile *profile, const char *name);
enum hook_state profile_hook_state(const struct profile *profile, const struct function *function);

#endif
