/* SPDX-License-Identifier: GPL-2.0-only */
/* The model of "report --times": the paths with most CPU time and waits, and the time per call. */
#ifndef KMAG_REPORT_TIME_REPORT_H
#define KMAG_REPORT_TIME_REPORT_H

#include "report/call-tree.h"

enum time_section { SECTION_BLOCKED, SECTION_RUNNABLE, SECTION_CPU, SECTION_CALLS, NR_SECTIONS };

/* The time of one path; or in SECTION_CALLS, of one entry into the kernel with all beneath it. */
struct time_row {
	u32 tree_node; /* NONE for time that lies on no path */
	const char *function;
	struct estimate time;
	u64 cpu_ns; /* the part of @time that comes from samples */
	u64 calls; /* of @function on this path; 0 if it was not counted */
	u64 waits, longest_ns;

	/* What ended the waits, in SECTION_BLOCKED. */
	u32 end; /* as in struct wait */
	const char *waker_task, *waker_function; /* each may be NULL */
};

/* Each section has its longest time first. */
struct time_report {
	const struct graph_view *view;
	struct call_tree tree;
	VEC(struct time_row) sections[NR_SECTIONS];
};

/* @view is weighed by time, and must outlive the report. */
void time_report_init(struct time_report *report, const struct graph_view *view);
void time_report_free(struct time_report *report);

string_list time_row_callers(const struct time_report *report, const struct time_row *row);
const char *time_row_waker(const struct time_row *row);

#endif
