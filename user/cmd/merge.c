// SPDX-License-Identifier: GPL-2.0-only
/* kmag merge: adds up recordings into one snapshot. */
#include "cli/load-options.h"
#include "cli/verb.h"
#include "graph/merge-files.h"
#include "record/save.h"

#define DEFAULT_OUTPUT "kmag-merged.snap"

struct merge_options {
	const char *output;
	struct debug_search debug;
};

/* clang-format off */
static const struct option own_options[] = {
	{ "output", 'o', "FILE", OPT_STRING(struct merge_options, output),
	  "write the sum to FILE; .zst, .xz or .gz compresses it (" DEFAULT_OUTPUT ")" },
	{},
};
/* clang-format on */

static int run_merge(void *parsed, const struct arguments *arguments)
{
	const struct merge_options *options = parsed;
	__cleanup(profile_free) struct profile total = {};
	__cleanup(outfile_abort) struct outfile file = {};
	int err;

	if (!arguments->operands.nr)
		return usage_error("name the recordings to add up");
	err = open_recording(&file, options->output);
	err = err ?: merge_files(&total, &arguments->operands, &options->debug);
	return err ?: save_recording(&file, &(struct pending_snapshot){ &total });
}

static const struct option_group groups[] = {
	{ "Sum", own_options },
	{ "Debug files", debug_options, offsetof(struct merge_options, debug) },
	{},
};

const struct verb merge_verb = {
	.name = "merge",
	.synopsis = "FILE...",
	.summary = "Add up recordings from many runs or machines",
	.groups = groups,
	VERB_OPTIONS(struct merge_options, .output = DEFAULT_OUTPUT),
	.max_operands = UINT32_MAX,
	.run = run_merge,
};
