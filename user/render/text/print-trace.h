/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the reports on a trace that "kmag trace" and "kmag report" offer. */
#ifndef KMAG_RENDER_TEXT_PRINT_TRACE_H
#define KMAG_RENDER_TEXT_PRINT_TRACE_H

#include "render/table-format.h"
#include "trace/trace-select.h"

enum trace_report {
	REPORT_UNUSUAL,
	REPORT_FLOW,
	REPORT_TIMES,
	REPORT_ERRORS,
	REPORT_DROPS,
	REPORT_CHANGES,
	REPORT_LAYOUT,
	REPORT_POINTS,
	NR_TRACE_REPORTS
};

struct trace_report_options {
	/* With none set, the trace decides. --slower adds the flow to errors and drops. */
	bool reports[NR_TRACE_REPORTS];
	struct focus focus;
};

bool has_trace_options(const struct trace_report_options *options);
bool wants_only_times(const struct trace_report_options *options);
int check_trace_reports(const struct trace *trace, const struct trace_report_options *options,
			const struct table_options *table);
int check_unusual(const struct trace_view *view, const struct trace_report_options *options);
struct retention retention_for_reports(const struct trace_report_options *options);
u32 trace_reports_use(const struct trace *trace, const struct trace_report_options *options);

void print_trace(FILE *out, const struct trace_view *view,
		 const struct trace_report_options *options, const struct table_options *table);

#endif
