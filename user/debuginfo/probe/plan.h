/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Plans a trace: turns the user's request into probe points, and into the ops that fetch their
 * values.
 */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_H
#define KMAG_DEBUGINFO_PROBE_PLAN_H

#include "debuginfo/debuginfo.h"
#include "debuginfo/probe/probe-request.h"

/* Fills in the trace of @profile, from the debug files of its objects. */
int debuginfo_plan(struct profile *profile, const struct debug_search *search,
		   const struct probe_request *request);
int debuginfo_plan_module(struct profile *profile, const struct debug_search *search,
			  const struct probe_request *request, u32 object);

#endif
