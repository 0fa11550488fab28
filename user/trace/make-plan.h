/* SPDX-License-Identifier: GPL-2.0-only */
/* What "kmag trace" is to trace: its options, and the plan that they lead to. */
#ifndef KMAG_TRACE_MAKE_PLAN_H
#define KMAG_TRACE_MAKE_PLAN_H

#include "graph/load.h"

extern const struct option plan_options[];

enum plan_flags {
	PLAN_RUNNING = BIT(0), /* for the kernel that runs here */
	PLAN_SURVEY = BIT(1), /* to show all that --at could do */
};

int check_plan_options(void);

/* @release names another kernel, and may be NULL. */
int make_plan(struct profile *plan, const char *release, u32 flags);

#endif
