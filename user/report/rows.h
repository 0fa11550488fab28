/* SPDX-License-Identifier: GPL-2.0-only */
/* A report as rows of cells, which render/ writes as a table, TSV or JSON. */
#ifndef KMAG_REPORT_ROWS_H
#define KMAG_REPORT_ROWS_H

#include "util/base.h"

#define MAX_COLUMNS 12

enum column_type {
	COLUMN_TEXT,
	COLUMN_COUNT,
	COLUMN_NUMBER,
	COLUMN_SIGNED,
	COLUMN_PERCENT /* in tenths */
};

struct column {
	const char *name;
	enum column_type type;
};

/* A cell has a text or a number, as its column says. One that is not @known stays empty. */
struct cell {
	bool known;
	const char *text;
	u64 number;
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
};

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

void table_sort(struct table *table);

#endif
