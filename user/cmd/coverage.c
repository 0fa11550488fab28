// SPDX-License-Identifier: GPL-2.0-only
/* kmag coverage: lists what ran and what did not, of some code or of a patch. */
#include "cli/coverage-options.h"
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/output-path.h"
#include "render/text/print-coverage.h"
#include "report/coverage-load.h"
#include "util/log.h"
#include "util/outfile.h"
#include "util/text.h"

#define MAX_FILES_NAMED 3

struct coverage_options {
	const struct coverage_grouping *grouping; /* NULL unless --by is given */
	const char *patch;
	const char *output;
	struct table_options table;
	struct load_options load;
};

/* clang-format off */
static const struct option own_options[] = {
	{ "by", 0, "WHAT", OPT_CHOICE(struct coverage_options, grouping, coverage_groupings),
	  "print only one table: by function, file or dir" },
	{ "patch", 0, "FILE", OPT_STRING(struct coverage_options, patch),
	  "check what this unified diff changes, and exit with 1 if any was missed" },
	{},
};
/* clang-format on */

static int cover_selection(const char *path, const struct coverage_options *options)
{
	const struct coverage_grouping *grouping = options->grouping;
	__cleanup(recording_free) struct loaded_recording recording = {};
	__cleanup(coverage_free) struct coverage coverage = {};
	__cleanup(outfile_abort) struct outfile file = {};
	int err = coverage_load(&coverage, &recording, path, &options->load,
				options->table.format->load_flags, NULL);

	/* A whole kernel has too many functions to read. */
	if (!grouping && table_is_text(&options->table) && !chooses_rows(&options->table.rows) &&
	    !selection_narrows_functions(&options->load.selection))
		grouping = &coverage_groupings[COVERAGE_BY_DIR];
	err = err ?: outfile_open(&file, options->output, 0);
	err = err ?: print_coverage(file.stream, &coverage, grouping, &options->table);
	return err ?: outfile_commit(&file);
}

static int patch_verdict(const struct patch_coverage *result)
{
	u32 functions = result->functions.nr[COVER_MISSED], calls = result->calls.nr[COVER_MISSED];

	if (functions || calls)
		return fail("the recording missed %u function%s and %u call%s of the patch",
			    functions, plural(functions), calls, plural(calls));
	if (!result->functions.nr[COVER_RAN] && result->functions.nr[COVER_UNKNOWN])
		note("nothing is known to be missed, but no changed function was seen to run");
	return 0;
}

static int cover_changes(const char *path, const struct patch *patch,
			 const struct coverage_options *options)
{
	__autofree string_list others = {};
	__autofree string_list sources = patch_sources(patch, &others);
	__cleanup(recording_free) struct loaded_recording recording = {};
	__cleanup(coverage_free) struct coverage coverage = {};
	__cleanup(patch_coverage_free) struct patch_coverage result = {};
	__cleanup(outfile_abort) struct outfile file = {};
	int err = coverage_load(&coverage, &recording, path, &options->load,
				options->table.format->load_flags, &sources);

	err = err ?: cover_patch(&result, patch, &coverage, &options->load.selection);
	if (!err && others.nr)
		note("no code to check in %s", join_some(&others, ", ", MAX_FILES_NAMED));
	err = err ?: outfile_open(&file, options->output, 0);
	err = err ?: print_patch_coverage(file.stream, &result, &coverage, &options->table);
	err = err ?: outfile_commit(&file);
	return err ?: patch_verdict(&result);
}

static int run_coverage(void *parsed, const struct arguments *arguments)
{
	const struct coverage_options *options = parsed;
	const char *path = recording_operand(arguments, 0);
	__cleanup(patch_free) struct patch patch = {};

	if (options->patch && options->grouping)
		return usage_error("--patch has one table; leave out --by");
	if (options->patch && streq(options->patch, "-") && streq(path, "-"))
		return usage_error("only one of the patch and the recording can be standard input");
	if (check_output_path(options->output))
		return -1;
	if (!options->patch)
		return cover_selection(path, options);
	return patch_read(&patch, options->patch) ?: cover_changes(path, &patch, options);
}

static const struct option_group groups[] = {
	{ "Coverage", own_options },
	{ "", output_options, offsetof(struct coverage_options, output) },
	{ "", table_options, offsetof(struct coverage_options, table) },
	{ "", row_options, offsetof(struct coverage_options, table.rows) },
	{ "Selection", coverage_selection_options, offsetof(struct coverage_options, load) },
	{ "Debug files", debug_options, offsetof(struct coverage_options, load.debug) },
	{},
};

const struct verb coverage_verb = {
	.name = "coverage",
	.synopsis = "[FILE]",
	.summary = "List the functions that ran and those that did not, or check a patch",
	.groups = groups,
	VERB_OPTIONS(struct coverage_options, .output = "-", .table.format = table_formats),
	.max_operands = 1,
	.run = run_coverage,
};
