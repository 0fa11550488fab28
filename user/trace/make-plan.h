/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the plan of a trace: the functions or lines to probe, and the values to fetch there. */
#ifndef KMAG_TRACE_MAKE_PLAN_H
#define KMAG_TRACE_MAKE_PLAN_H

#include "debuginfo/debuginfo.h"
#include "debuginfo/probe/probe-request.h"

/* What the user asked to trace. Any string may be NULL. */
struct plan_request {
	struct probe_request probes; /* make_plan() sets the members that no option does */
	struct debug_search *debug; /* gains the files of modules as they are loaded */
	string_list like; /* recordings, in one of which the functions must have run */
	const char *plan_file; /* an earlier trace or dry run, whose plan replaces all the rest */
	bool wants_calls; /* a view needs them, also beside --drops */
	bool has_command; /* which may load modules */
	string_list loaded; /* the modules of a kernel that is not the running one */
};

enum plan_flags {
	PLAN_RUNNING = BIT(0), /* the plan is for the running kernel */
	PLAN_SURVEY = BIT(1), /* list every line and variable that --at could use */
};

int check_plan_request(const struct plan_request *request);
string_list hosts_of_roots(const struct profile *plan, const string_list *under);
int make_plan(struct profile *plan, const struct plan_request *request, const char *release,
	      u32 flags);

#endif
