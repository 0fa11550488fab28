// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/input.h"
#include "read/read.h"

struct selection selection;
struct debug_search debug_search;

/* clang-format off */
const struct option selection_options[] = {
	{ "filter", 0, "PATH,...", parse_list, &selection.paths,
	  "functions whose source path has PATH, or fits net/*" },
	{ "function", 0, "GLOB,...", parse_list, &selection.functions, "functions by name" },
	{ "module", 0, "GLOB,...", parse_list, &selection.modules,
	  "functions of these modules, or of vmlinux" },
	{ "hide", 0, "GLOB,...", parse_list, &selection.hide, "all but these functions" },
	{ "min-calls", 0, "N", parse_count, &selection.min_calls, "edges with at least N calls" },
	{ "inside", 0, NULL, parse_flag, &selection.inside, "only edges with both ends selected" },
	{ "context", 0, "NAME,...", parse_contexts, &selection.contexts,
	  "calls in task, softirq, hardirq or nmi context" },
	{ "cpus", 0, "LIST", parse_cpus, &selection.cpus, "calls on these CPUs: 0-3,8" },
	{ "time", 0, "A..B", parse_time_range, &selection.time,
	  "calls in this time, such as 1s..2.5s; needs intervals" },
	{},
};
/* clang-format on */

static int parse_debug_dir(const char *text, void *result)
{
	struct stat status;

	if (stat(text, &status) || !S_ISDIR(status.st_mode))
		return fail("there is no such directory");
	return parse_repeated(text, result);
}

/* clang-format off */
const struct option debug_options[] = {
	{ "vmlinux", 0, "FILE", parse_string, &debug_search.vmlinux, "the kernel's debug file" },
	{ "debug-dir", 0, "DIR", parse_debug_dir, &debug_search.dirs,
	  "search here, not in the usual places; can be repeated" },
	{},
};
/* clang-format on */

const char *input_path(const struct arguments *arguments)
{
	return arguments->words.nr ? arguments->words.at[0] : DEFAULT_RECORDING;
}

/* Would --filter have to guess, or miss the whole kernel? */
static bool filter_guesses(const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (!node->resolved && selection.paths.nr &&
		    (streq(node->module, VMLINUX) || path_guess_matches(&selection.paths, node)))
			return true;
	return false;
}

static int report_missing(const struct input *input, const char *missing, u32 flags)
{
	bool guesses = filter_guesses(&input->graph);

	if (flags & INPUT_NEEDS_SOURCE && !profile_kernel(&input->profile)->resolved)
		return fail("this needs source files, but there is %s", missing);
	if (guesses && flags & INPUT_EXACT)
		return fail("--filter needs source files, but there is %s", missing);
	if (guesses)
		note("--filter goes by function and module names, because there is %s", missing);
	else
		note("some source files are unknown, because there is %s", missing);
	return 0;
}

/* The caller frees @input, also after a failure. */
int input_load(struct input *input, const char *path, u32 flags)
{
	struct profile *profile = &input->profile;
	const char *missing;
	u64 *calls;

	*input = (struct input){};
	if (streq(path, DEFAULT_RECORDING) && access(path, F_OK))
		return fail("there is no " DEFAULT_RECORDING " here; name the recording to read");
	if (read_profile(path, profile))
		return -1;
	if (!profile->interval_ns && (selection.time.to_ns || flags & INPUT_NEEDS_INTERVALS))
		return fail("%s has only totals, and no times; record with --interval 100ms", path);
	if (debuginfo_resolve(profile, &debug_search, &missing))
		return -1;

	calls = select_calls(profile, &selection);
	graph_build(&input->graph, profile, calls);
	free(calls);

	if (missing && report_missing(input, missing, flags))
		return -1;
	if (profile->dropped && !(flags & INPUT_SHOWS_LOSS))
		note("%s", profile_loss(profile));
	vec_for_each(warning, &profile->warnings)
		note("%s", *warning);
	return select_apply(&input->graph, &selection);
}

void input_free(struct input *input)
{
	graph_free(&input->graph);
	profile_free(&input->profile);
}

/* For outputs that are not recordings. */
int check_output(const char *path)
{
	if (is_recording(path))
		return fail("%s is a recording, and will not be written over; choose another name",
			    path);
	return 0;
}
