/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of "kmag coverage", and its totals. */
#ifndef KMAG_REPORT_COVERAGE_TABLES_H
#define KMAG_REPORT_COVERAGE_TABLES_H

#include "report/coverage.h"
#include "report/rows.h"

struct coverage_grouping {
	const char *name;
	const struct column *columns;
	const char *(*group_of)(const struct covered_function *function); /* NULL for no groups */
};

enum { COVERAGE_BY_FUNCTION, COVERAGE_BY_FILE, COVERAGE_BY_DIR };

/* The last has no name. */
extern const struct coverage_grouping coverage_groupings[];

/* How many functions have each status. */
struct cover_sum {
	u32 nr[NR_COVER_STATUSES];
};

void coverage_table(struct table *table, const struct coverage *coverage,
		    const struct coverage_grouping *grouping);
struct cover_sum coverage_sum(const struct coverage *coverage);
const char *cover_sum_text(const struct coverage *coverage, struct cover_sum sum);

/* A missed function or call has the count 0. One that has no count, though it may have run, none. */
static inline struct cell cover_calls_cell(enum cover_status status, u64 calls)
{
	return status == COVER_MISSED ? number_cell(0) : nonzero_cell(calls);
}

#endif
