// SPDX-License-Identifier: GPL-2.0-only
#include "cli/output-options.h"
#include "import/formats.h"
#include "util/outfile.h"

static const struct table_format formats[] = {
	{ "table", render_table, INPUT_SHOWS_LOSS },
	{ "tsv", render_tsv, INPUT_EXACT },
	{ "json", render_json, INPUT_EXACT },
	{},
};

const struct table_format *table_format = formats;
u32 row_limit;
const char *output_path = "-";

static int parse_format(const char *text, void *result)
{
	table_format = choose(text, formats, sizeof(*formats));
	return table_format ? 0 : -1;
}

/* clang-format off */
const struct option table_options[] = {
	{ "format", 0, "FORMAT", parse_format, NULL, "table, tsv or json (table)" },
	{ "limit", 0, "N|all", parse_limit, &row_limit, "only the first N rows" },
	{},
};

const struct option output_options[] = {
	{ "output", 'o', "FILE", parse_string, &output_path, "write here, not to standard output" },
	{},
};
/* clang-format on */

/* For outputs that are not recordings. Writing to a descriptor replaces nothing. */
int check_output(const char *path)
{
	if (outfile_descriptor(path) < 0 && is_recording(path))
		return fail("%s is a recording, and will not be written over; choose another name",
			    path);
	return 0;
}

void print_table(FILE *out, const struct graph *graph, const struct grouping *grouping)
{
	struct table table;

	report_build(&table, graph, grouping);
	table.rows.nr = MIN(table.rows.nr, row_limit ?: UINT32_MAX);
	table_format->render(out, &table, graph);
	vec_free(&table.rows);
}
