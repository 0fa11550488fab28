// SPDX-License-Identifier: GPL-2.0-only
#include "cli/coverage-options.h"
#include "cli/load-options.h"
#include "util/error.h"

/* clang-format off */
const struct option coverage_selection_options[] = {
	{ "filter", 0, "PATH,...", OPT_LIST(struct load_options, selection.paths),
	  "only functions whose source path contains PATH, or matches a glob: net/*" },
	{ "function", 0, "GLOB,...", OPT_LIST(struct load_options, selection.functions),
	  "only functions with these names; NAME@FILE is the one of that source file" },
	{ "module", 0, "GLOB,...", OPT_LIST(struct load_options, selection.modules),
	  "only functions of these modules, even if nothing of them ran" },
	{ "hide", 0, "GLOB,...", OPT_LIST(struct load_options, selection.hide),
	  "leave out these functions" },
	{ "context", 0, "NAME,...", OPT_CONTEXTS(struct load_options, selection.contexts),
	  "only calls in these contexts: task, softirq, hardirq, nmi" },
	{ "cpus", 0, "LIST", OPT_CPUS(struct load_options, selection.cpus),
	  "only calls on these CPUs, such as 0-3,8" },
	{ "event", 0, "NAME", OPT_STRING(struct load_options, event),
	  "read the samples of this perf event, if the file has several" },
	{},
};
/* clang-format on */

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
