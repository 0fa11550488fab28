// SPDX-License-Identifier: GPL-2.0-only
/* kmag export: converts a recording to a snapshot, or to another tool's format. */
#include <unistd.h>

#include "cli/coverage-options.h"
#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "render/export/export-file.h"
#include "util/outfile.h"

/* clang-format off */
static const struct option own_options[] = {
	{ "format", 0, "FORMAT", OPT_CHOICE(struct export_options, format, export_formats),
	  "snapshot, pprof, callgrind, folded, json, chrome or lcov (by -o's suffix)" },
	{ "source", 0, "DIR", OPT_DIRECTORY(struct export_options, source_trees),
	  "for lcov: the source tree, so that genhtml runs anywhere; can be repeated" },
	{},
};
/* clang-format on */

/* Tail calls are repaired from all the counts, so a partial snapshot would be repaired wrongly. */
static int refuse_selection(const struct arguments *arguments)
{
	vec_for_each(given, &arguments->given)
		if (option_is_in(given->option, selection_options) &&
		    !option_is_event(given->option))
			return usage_error(
				"a snapshot holds the whole recording; give --%s when you read it, or choose another format",
				given->option->name);
	return 0;
}

static int run_export(void *parsed, const struct arguments *arguments)
{
	struct export_options *options = parsed;

	options->format = options->format ?: export_format_for(options->output);
	if (!options->format)
		return usage_error(
			"give --format snapshot, pprof, callgrind, folded, json, chrome or lcov");
	if (options->format->is_binary && outfile_is_stdout(options->output) &&
	    isatty(STDOUT_FILENO))
		return usage_error("%s's format is not text; give -o FILE", options->format->name);
	if (export_is_snapshot(options->format) && refuse_selection(arguments))
		return ERR_USAGE;
	if (options->format->render_coverage && refuse_call_selection(arguments))
		return ERR_USAGE;
	if (!options->format->render_coverage && options->source_trees.nr)
		return usage_error("--source goes only with --format lcov");
	return export_recording(recording_operand(arguments, 0), options);
}

static const struct option_group groups[] = {
	{ "Export", own_options },
	{ "", output_options, offsetof(struct export_options, output) },
	LOAD_GROUPS(struct export_options, load),
	{},
};

const struct verb export_verb = {
	.name = "export",
	.synopsis = "[FILE]",
	.summary =
		"Convert a recording for pprof, KCachegrind, flame graph tools, genhtml or scripts",
	.groups = groups,
	VERB_OPTIONS(struct export_options, .output = "-"),
	.max_operands = 1,
	.run = run_export,
};
