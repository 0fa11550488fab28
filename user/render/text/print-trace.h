/* SPDX-License-Identifier: GPL-2.0-only */
/* The views of a trace, with their options, for the verbs that show one. */
#ifndef KMAG_RENDER_TEXT_PRINT_TRACE_H
#define KMAG_RENDER_TEXT_PRINT_TRACE_H

#include "cli/output-options.h"
#include "trace/trace-view.h"

enum trace_report {
	REPORT_FLOW,
	REPORT_TIMES,
	REPORT_ERRORS,
	REPORT_CHANGES,
	REPORT_LAYOUT,
	REPORT_POINTS,
	NR_TRACE_REPORTS
};

extern const struct option trace_report_options[], focus_options[];
extern struct focus focus;
extern bool trace_reports[NR_TRACE_REPORTS];

bool has_trace_options(void);
int check_trace_reports(const struct trace *trace);
int trace_view_select(struct trace_view *view, const struct profile *profile, const char *path);
void print_trace(FILE *out, const struct trace_view *view);

#endif
