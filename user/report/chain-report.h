/* SPDX-License-Identifier: GPL-2.0-only */
/* The reports that need chains, as tables. The caller frees the rows. */
#ifndef KMAG_REPORT_CHAIN_REPORT_H
#define KMAG_REPORT_CHAIN_REPORT_H

#include "graph/view.h"
#include "report/rows.h"

/* For people, depth is shown by indenting; for programs it is a column. */
void report_call_tree(struct table *table, const struct graph_view *view, bool for_people);

/* The rows of one backtrace or stack have its number, from 1, in their first cell. */
int report_backtraces(struct table *table, const struct graph_view *view, u32 limit);
void report_stacks(struct table *table, const struct graph_view *view, u32 limit);

#endif
