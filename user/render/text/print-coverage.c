// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/print-coverage.h"
#include "util/intern.h"
#include "util/text.h"

static int print_with_totals(FILE *out, struct table *table, const struct coverage *coverage,
			     const string_list *totals, const struct table_options *options)
{
	__cleanup(caption_free) struct caption caption = {};
	int err = table_choose_rows(table, &options->rows, coverage->caption.metric);

	caption_copy(&caption, &coverage->caption);
	vec_for_each(total, totals)
		vec_push(&caption.remarks, *total);
	if (!err)
		print_table(out, table, &caption, options);
	return err;
}

static void print_summary(FILE *out, const struct coverage *coverage, const char *total, u32 limit)
{
	render_heading(out, &coverage->caption);
	fprintf(out, "# %s\n", total);
	for (int by = COVERAGE_BY_DIR; by >= COVERAGE_BY_FUNCTION; by--) {
		struct column columns[MAX_COLUMNS + 1] = {};
		struct table table;

		coverage_table(&table, coverage, &coverage_groupings[by]);
		for (u32 i = 0; table.columns[i].name; i++) {
			columns[i] = table.columns[i];
			columns[i].name = column_title(&columns[i], coverage->caption.profile);
		}
		table.columns = columns;
		table.rows.nr = MIN(table.rows.nr, limit);
		fputc('\n', out);
		render_rows(out, &table);
		vec_free(&table.rows);
	}
}

/* If @grouping is NULL, text gets every table, and other formats get that of functions. */
int print_coverage(FILE *out, const struct coverage *coverage,
		   const struct coverage_grouping *grouping, const struct table_options *options)
{
	const char *total = cover_sum_text(coverage, coverage_sum(coverage));
	struct table table;
	int err;

	if (!grouping && table_is_text(options) && !chooses_rows(&options->rows)) {
		print_summary(out, coverage, total, options->limit ?: UINT32_MAX);
		return 0;
	}
	coverage_table(&table, coverage, grouping ?: coverage_groupings);
	err = print_with_totals(out, &table, coverage, &(string_list){ &total, 1 }, options);
	vec_free(&table.rows);
	return err;
}

static const char *changed_text(const char *what, struct cover_sum sum)
{
	return internf("changed %s: %s ran, %s missed, %s unknown", what,
		       grouped(sum.nr[COVER_RAN]).text, grouped(sum.nr[COVER_MISSED]).text,
		       grouped(sum.nr[COVER_UNKNOWN]).text);
}

int print_patch_coverage(FILE *out, struct patch_coverage *result, const struct coverage *coverage,
			 const struct table_options *options)
{
	const char *totals[] = { changed_text("functions", result->functions),
				 changed_text("calls", result->calls) };

	return print_with_totals(out, &result->table, coverage,
				 &(string_list){ totals, ARRAY_SIZE(totals) }, options);
}
