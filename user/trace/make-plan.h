/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the plan of a trace: the functions or lines to probe, and the values to fetch there. */
#ifndef KMAG_TRACE_MAKE_PLAN_H
#define KMAG_TRACE_MAKE_PLAN_H

#include "debuginfo/debuginfo.h"
#include "debuginfo/probe/probe-request.h"

/* What the user asked to trace. Any string may be NULL. */
struct plan_request {
	struct probe_request probes; /* make_plan() sets @with_vmlinux, @like and @every_line */
	const struct debug_search *debug;
	string_list like; /* recordings, in one of which the functions must have run */
	const char *plan_file; /* an earlier trace or dry run, whose plan replaces all the rest */
};

enum plan_flags {
	PLAN_RUNNING = BIT(0), /* the plan is for the running kernel */
	PLAN_SURVEY = BIT(1), /* list every line and variable that --at could use */
};

int check_plan_request(const struct plan_request *request);
int make_plan(struct profile *plan, const struct plan_request *request, const char *release,
	      u32 flags);

#endif
