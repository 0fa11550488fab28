/* SPDX-License-Identifier: GPL-2.0-only */
/* The reports of a trace as rows, for TSV and JSON. The caller frees the rows. */
#ifndef KMAG_TRACE_TRACE_TABLES_H
#define KMAG_TRACE_TRACE_TABLES_H

#include "report/rows.h"
#include "trace/trace-view.h"

void tabulate_calls(struct table *table, const struct trace_view *view);
void tabulate_times(struct table *table, const struct trace_view *view);
void tabulate_errors(struct table *table, const struct trace_view *view);
void tabulate_drops(struct table *table, const struct trace_view *view);
void tabulate_changes(struct table *table, const struct trace_view *view);
#define LAYOUT_CHANGES 4 /* the index of that column */
void tabulate_layout(struct table *table, const struct trace_view *view);
void tabulate_points(struct table *table, const struct trace_view *view);

#endif
