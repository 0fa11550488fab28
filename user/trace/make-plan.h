/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the plan of a trace: the functions or lines to probe, and the values to fetch there. */
#ifndef KMAG_TRACE_MAKE_PLAN_H
#define KMAG_TRACE_MAKE_PLAN_H

#include "debuginfo/debuginfo.h"
#include "model/hook-filter.h"

/* What the user asked to trace. Any string may be NULL. */
struct plan_request {
	const struct hook_filter *filter;
	const struct debug_search *debug;

	/* Calls of the functions that pass @filter and both of these. */
	const char *like; /* a recording, in which the functions must have run */
	const char *structure; /* a struct, to which the functions must take a pointer */
	string_list members; /* of @structure, to capture; empty for all that hold numbers */

	/* Or source lines. */
	string_list places;
	string_list variables;
	const char *condition;

	/* Or the plan in this file, from an earlier trace or dry run. */
	const char *earlier;
};

enum plan_flags {
	PLAN_RUNNING = BIT(0), /* the plan is for the running kernel */
	PLAN_SURVEY = BIT(1), /* list every line and variable that --at could use */
};

int check_plan_request(const struct plan_request *request);
int make_plan(struct profile *plan, const struct plan_request *request, const char *release,
	      u32 flags);

#endif
