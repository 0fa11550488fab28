/* SPDX-License-Identifier: GPL-2.0-only */
/* The reports that need chains, as tables. The caller frees the rows. */
#ifndef KMAG_REPORT_CHAIN_REPORT_H
#define KMAG_REPORT_CHAIN_REPORT_H

#include "report/groupings.h"

/* For people, depth is shown by indenting; for programs it is a column. */
void report_call_tree(struct table *table, const struct graph *graph, bool for_people);

/* Rows of one backtrace or stack have the same first cell, from 1. */
int report_backtraces(struct table *table, const struct graph *graph, u32 limit);
void report_stacks(struct table *table, const struct graph *graph, u32 limit);

#endif
