// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/input.h"
#include "render/render.h"
#include "util/outfile.h"

static const struct format {
	const char *name;
	void (*render)(FILE *out, const struct table *table, const struct graph *graph);
	u32 input_flags;
} formats[] = {
	{ "table", render_table, INPUT_SHOWS_LOSS },
	{ "tsv", render_tsv, INPUT_EXACT },
	{ "json", render_json, INPUT_EXACT },
	{},
};

static const struct format *format = formats;
static const struct grouping *grouping = groupings;
static const char *output = "-";
static u32 limit = UINT32_MAX;

static int parse_grouping(const char *text, void *result)
{
	grouping = choose(text, groupings, sizeof(*groupings));
	return grouping ? 0 : -1;
}

static int parse_format(const char *text, void *result)
{
	format = choose(text, formats, sizeof(*formats));
	return format ? 0 : -1;
}

/* clang-format off */
static const struct option options[] = {
	{ "by", 0, "WHAT", parse_grouping, NULL,
	  "function, edge, site, file, dir, module, context or cpu" },
	{ "format", 0, "FORMAT", parse_format, NULL, "table, tsv or json" },
	{ "limit", 0, "N", parse_limit, &limit, "only the first N rows" },
	{ "output", 'o', "FILE", parse_string, &output, "write here, not to standard output" },
	{},
};
/* clang-format on */

static int write_report(const struct graph *graph)
{
	struct outfile file;
	struct table table;

	if (outfile_open(&file, output))
		return -1;
	tally(&table, graph, grouping);
	table.rows.nr = MIN(table.rows.nr, limit);
	format->render(file.stream, &table, graph);
	vec_free(&table.rows);
	return outfile_commit(&file);
}

static int report(const struct arguments *arguments)
{
	u32 flags = format->input_flags | (grouping->needs_source ? INPUT_NEEDS_SOURCE : 0);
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
	.options = (const struct option_group[]){ { "Report", options }, INPUT_OPTIONS, {} },
	.max_words = 1,
	.run = report,
};
