// SPDX-License-Identifier: GPL-2.0-only
/* Prints a table in the format that the user chose. */
#include "graph/load.h"
#include "render/export/table-json.h"
#include "render/table-format.h"

const struct table_format table_formats[] = {
	{ "table", render_table, LOAD_SHOWS_LOSS },
	{ "tsv", render_tsv, LOAD_EXACT },
	{ "json", render_json, LOAD_EXACT },
	{},
};

/* Cuts @table to the limit, and prints it. */
void print_table(FILE *out, struct table *table, const struct caption *caption,
		 const struct table_options *options)
{
	table->rows.nr = MIN(table->rows.nr, options->limit ?: UINT32_MAX);
	options->format->render(out, table, caption);
}
