/* SPDX-License-Identifier: GPL-2.0-only */
/* A selection added up into the rows of a report. */
#ifndef KMAG_PROFILE_TALLY_H
#define KMAG_PROFILE_TALLY_H

#include "profile/graph.h"

#define MAX_COLUMNS 12

enum column_type { COLUMN_TEXT, COLUMN_COUNT, COLUMN_NUMBER };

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

struct row {
	struct cell cells[MAX_COLUMNS];
};

struct table {
	const struct column *columns; /* up to one without a name; the first is "calls" */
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

void tally(struct table *table, const struct graph *graph, const struct grouping *grouping);

#endif
