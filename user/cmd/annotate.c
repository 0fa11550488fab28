// SPDX-License-Identifier: GPL-2.0-only
/* kmag annotate: prints the source of functions, with the count of each call. */
#include "cli/load-options.h"
#include "cli/verb.h"
#include "debuginfo/source-trees.h"
#include "render/text/print-counts.h"
#include "report/idle-listing.h"

struct annotate_options {
	string_list source_trees;
	struct load_options load;
};

static int run_annotate(void *parsed, const struct arguments *arguments)
{
	const struct annotate_options *options = parsed;
	u32 flags = LOAD_ALL_SITES | LOAD_NEEDS_LINES | LOAD_SHOWS_LOSS | LOAD_NO_INLINED;
	__cleanup(recording_free) struct loaded_recording recording = {};
	__cleanup(coverage_free) struct coverage idle = {};
	__autofree string_list globs = {};
	__autofree string_list trees = {};
	int err;

	if (!arguments->operands.nr || split_list(arguments->operands.at[0], &globs))
		return usage_error("name the function to annotate");
	err = recording_read(&recording, recording_operand(arguments, 1), &options->load, flags);
	err = err ?: select_with_idle(&idle, &recording, &options->load, flags, &globs);
	if (err)
		return err;
	trees = choose_source_trees(&options->source_trees, &options->load.debug,
				    &recording.profile);
	return print_listings(stdout, &recording.view, &globs, &idle, &trees);
}

static const struct option_group groups[] = {
	{ "Source", source_options, offsetof(struct annotate_options, source_trees) },
	LOAD_GROUPS(struct annotate_options, load),
	{},
};

const struct verb annotate_verb = {
	.name = "annotate",
	.synopsis = "FUNCTION [FILE]",
	.summary = "Print a function's source, with the count and the callees of each call",
	.groups = groups,
	VERB_OPTIONS(struct annotate_options),
	.max_operands = 2,
	.run = run_annotate,
};
