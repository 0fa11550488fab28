/* SPDX-License-Identifier: GPL-2.0-only */
/* A selection added up into the rows of a report. */
#ifndef KMAG_REPORT_GROUPINGS_H
#define KMAG_REPORT_GROUPINGS_H

#include "graph/graph.h"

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

/* For numbers, @text is ignored. A cell that is not @known stays empty. */
struct cell {
	bool known;
	const char *text;
	u64 number;
};

/* Rows go by the first rank, the highest first; then by group, second rank and cells. */
struct row {
	u64 rank[2];
	struct cell cells[MAX_COLUMNS];
	const char *group;
};

struct table {
	const struct column *columns; /* up to one without a name */
	VEC(struct row) rows;
};

struct grouping {
	const char *name;
	bool needs_source;
	const struct column *columns;
	void (*add_rows)(struct table *table, const struct graph *graph);
};

/* Ends with one without a name. */
extern const struct grouping groupings[];

static inline struct cell text_cell(const char *text)
{
	return (struct cell){ .known = text != NULL, .text = text };
}

static inline struct cell number_cell(u64 number)
{
	return (struct cell){ .known = true, .number = number };
}

/* For what is unknown when it is 0: lines, and the calls of what is not counted. */
static inline struct cell nonzero_cell(u64 number)
{
	return (struct cell){ .known = number != 0, .number = number };
}

void report_build(struct table *table, const struct graph *graph, const struct grouping *grouping);

#endif
