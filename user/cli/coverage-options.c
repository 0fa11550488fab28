// SPDX-License-Identifier: GPL-2.0-only
#include "cli/coverage-options.h"
#include "cli/load-options.h"
#include "util/error.h"

static bool goes_with_coverage(const struct option *given)
{
	for (const struct option *option = coverage_selection_options; option->name; option++)
		if (streq(option->name, given->name))
			return true;
	return !option_is_in(given, selection_options) && !option_is_in(given, symmap_file_options);
}

/* For a verb that has the whole selection: fails if an option was given that coverage lacks. */
int refuse_call_selection(const struct arguments *arguments)
{
	vec_for_each(given, &arguments->given)
		if (!goes_with_coverage(given->option))
			return usage_error(
				"--%s says nothing of functions that did not run; select with --filter, --function or --module",
				given->option->name);
	return 0;
}
