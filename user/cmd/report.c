// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/output.h"
#include "util/outfile.h"

static const struct grouping *grouping = groupings;
static const char *output = "-";

static int parse_grouping(const char *text, void *result)
{
	grouping = choose(text, groupings, sizeof(*groupings));
	return grouping ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "by", 0, "WHAT", parse_grouping, NULL,
	  "function, edge, site, file, dir, module, context or cpu" },
	{ "output", 'o', "FILE", parse_string, &output, "write here, not to standard output" },
	{},
};
/* clang-format on */

static int write_report(const struct graph *graph)
{
	struct outfile file;

	if (outfile_open(&file, output))
		return -1;
	print_table(file.stream, graph, grouping);
	return outfile_commit(&file);
}

static int report(const struct arguments *arguments)
{
	u32 flags = table_format->input_flags | (grouping->needs_source ? INPUT_NEEDS_SOURCE : 0);
	struct input input;
	int err;

	if (check_output(output))
		return -1;
	err = input_load(&input, input_path(arguments), flags) ?: write_report(&input.graph);
	input_free(&input);
	return err;
}

const struct verb report_verb = {
	.name = "report",
	.synopsis = "[FILE]",
	.summary = "List the calls as a table, TSV or JSON",
	.options =
		(const struct option_group[]){
			{ "Report", options }, { "", table_options }, INPUT_OPTIONS, {} },
	.max_words = 1,
	.run = report,
};
