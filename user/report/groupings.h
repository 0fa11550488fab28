/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of --by: each adds up a view into the rows of a report. */
#ifndef KMAG_REPORT_GROUPINGS_H
#define KMAG_REPORT_GROUPINGS_H

#include "graph/view.h"
#include "report/rows.h"

struct grouping {
	const char *name;
	const struct column *columns;
	void (*add_rows)(struct table *table, const struct graph_view *view);
	bool needs_source, needs_tasks;
	bool is_partition; /* into few rows, which a reader will add up and compare with the total */
};

/* Both end with a zeroed item, and start with the default. */
extern const struct grouping groupings[], diff_groupings[];

enum { DIFF_BY_FUNCTION, DIFF_BY_EDGE, DIFF_BY_PATH };

bool diff_row_is_on_path(const struct row *row);

static inline const struct grouping *groupings_for(const struct graph *graph)
{
	return graph->is_diff ? diff_groupings : groupings;
}

static inline struct cell function_cell(const struct node *node)
{
	return (struct cell){ .known = true, .text = node->name, .file = node->defined.file };
}

void report_build(struct table *table, const struct graph_view *view,
		  const struct grouping *grouping);

#endif
