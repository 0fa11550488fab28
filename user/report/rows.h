/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as rows of cells, which render/ writes as a table, TSV or JSON. */
#ifndef KMAG_REPORT_ROWS_H
#define KMAG_REPORT_ROWS_H

#include "model/metric.h"

#define MAX_COLUMNS 12

enum column_type {
	COLUMN_TEXT,
	COLUMN_COUNT,
	COLUMN_NUMBER,
	COLUMN_SIGNED,
	COLUMN_PERCENT, /* in tenths */
	COLUMN_TIME, /* in nanoseconds, which people get in units */
	COLUMN_SIGNED_TIME,
};

/* What a column has to do with the weight. table_follow_weight() adapts it. */
enum column_role {
	COLUMN_FIXED,
	COLUMN_WEIGHT, /* it is in the weight's unit; one named "calls" also takes its name */
	COLUMN_BESIDE_WEIGHT, /* the last one, with the counts that another weight has displaced */
};

struct column {
	const char *name;
	enum column_type type;
	enum column_role role;
};

/*
 * A cell has a text or a number, as its column says. One that is not @known stays empty, but for
 * people it may have a @text that says so.
 */
struct cell {
	bool known;
	const char *text;
	u64 number;
	const char *file; /* of the function that @text names, if no column has it; for pages */
};

/*
 * table_sort() orders rows by the first rank, the highest first; then by group, second rank and
 * cells.
 */
struct row {
	u64 rank[2];
	struct cell cells[MAX_COLUMNS];
	const char *group;
};

struct table {
	const struct column *columns; /* ends with a column without a name */
	VEC(struct row) rows;
	struct column weighed[MAX_COLUMNS + 1]; /* room for @columns */
};

static inline bool column_is_signed(const struct column *column)
{
	return column->type == COLUMN_SIGNED || column->type == COLUMN_SIGNED_TIME;
}

static inline struct cell text_cell(const char *text)
{
	return (struct cell){ .known = text != NULL, .text = text };
}

static inline struct cell number_cell(u64 number)
{
	return (struct cell){ .known = true, .number = number };
}

/* For numbers where 0 means unknown: lines, and the calls of a function that was not counted. */
static inline struct cell nonzero_cell(u64 number)
{
	return (struct cell){ .known = number != 0, .number = number };
}

void table_follow_weight(struct table *table, const struct metric *metric);
const char *column_title(const struct column *column, const struct profile *profile);
void table_sort(struct table *table);

#endif
