// SPDX-License-Identifier: GPL-2.0-only
#include "report/coverage-tables.h"
#include "util/intern.h"
#include "util/text.h"

/* clang-format off */
static const struct column function_columns[] = {
	{ "calls", COLUMN_COUNT }, { "function" }, { "file" }, { "line", COLUMN_NUMBER },
	{ "module" }, { "status" }, { "note" }, {},
};

#define SUM_COLUMNS \
	{ "ran", COLUMN_COUNT }, { "missed", COLUMN_COUNT }, { "unknown", COLUMN_COUNT }, \
	{ "share", COLUMN_PERCENT }

static const struct column file_columns[] = { SUM_COLUMNS, { "file" }, {} };
static const struct column dir_columns[] = { SUM_COLUMNS, { "dir" }, {} };
/* clang-format on */

static const char *covered_file(const struct covered_function *function)
{
	return function->defined.file;
}

static const char *covered_dir(const struct covered_function *function)
{
	return function->defined.file ? path_dir(function->defined.file) : NULL;
}

const struct coverage_grouping coverage_groupings[] = {
	[COVERAGE_BY_FUNCTION] = { "function", function_columns },
	[COVERAGE_BY_FILE] = { "file", file_columns, covered_file },
	[COVERAGE_BY_DIR] = { "dir", dir_columns, covered_dir },
	{},
};

/* The share that ran, of those that ran or were missed. As in lcov, 0% and 100% are exact. */
static struct cell share_cell(const struct coverage *coverage, struct cover_sum sum)
{
	u64 ran = sum.nr[COVER_RAN], missed = sum.nr[COVER_MISSED], all = ran + missed, tenths;

	if (!all || !coverage->can_miss)
		return (struct cell){};
	tenths = (2000 * ran + all) / (2 * all);
	return number_cell(ran && missed ? MIN(MAX(tenths, 1), 999) : tenths);
}

static void add_function_rows(struct table *table, const struct coverage *coverage)
{
	for (enum cover_status status = 0; status < NR_COVER_STATUSES; status++)
		vec_for_each(function, &coverage->functions)
			if (function->status == status)
				vec_push(
					&table->rows,
					{ .cells = { cover_calls_cell(status, function->calls),
						     text_cell(function->name),
						     text_cell(function->defined.file),
						     nonzero_cell(function->defined.line),
						     text_cell(join(&function->modules, ",")),
						     text_cell(cover_status_names[status]),
						     text_cell(cover_note(coverage, function)) } });
}

static void add_group_rows(struct table *table, const struct coverage *coverage,
			   const struct coverage_grouping *grouping)
{
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree VEC(struct cover_sum) sums = {};

	vec_for_each(function, &coverage->functions) {
		const char *group = grouping->group_of(function);
		u32 id = keymap_add(&ids, KEY(KEY_PTR(group)));

		if (id >= sums.nr) {
			vec_push(&table->rows, { .group = group });
			vec_push(&sums, {});
		}
		sums.at[id].nr[function->status]++;
	}
	vec_for_each(sum, &sums) {
		struct row *row = &table->rows.at[sum - sums.at];

		*row = (struct row){ .group = row->group,
				     .cells = { number_cell(sum->nr[COVER_RAN]),
						number_cell(sum->nr[COVER_MISSED]),
						number_cell(sum->nr[COVER_UNKNOWN]),
						share_cell(coverage, *sum),
						text_cell(row->group) } };
	}
	table_sort(table);
}

/* The caller frees the rows. */
void coverage_table(struct table *table, const struct coverage *coverage,
		    const struct coverage_grouping *grouping)
{
	*table = (struct table){ grouping->columns };
	if (grouping->group_of)
		add_group_rows(table, coverage, grouping);
	else
		add_function_rows(table, coverage);
}

struct cover_sum coverage_sum(const struct coverage *coverage)
{
	struct cover_sum sum = {};

	vec_for_each(function, &coverage->functions)
		sum.nr[function->status]++;
	return sum;
}

const char *cover_sum_text(const struct coverage *coverage, struct cover_sum sum)
{
	u32 ran = sum.nr[COVER_RAN], all = ran + sum.nr[COVER_MISSED];
	struct cell share = share_cell(coverage, sum);

	if (!share.known)
		return internf("%s function%s ran; %s unknown", grouped(ran).text, plural(ran),
			       grouped(sum.nr[COVER_UNKNOWN]).text);
	return internf("%s of %s function%s ran (%.1f%%), %s missed; %s more unknown",
		       grouped(ran).text, grouped(all).text, plural(all), (double)share.number / 10,
		       grouped(sum.nr[COVER_MISSED]).text, grouped(sum.nr[COVER_UNKNOWN]).text);
}
