/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans a trace of calls: the functions to hook, with their arguments and results. */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_CALLS_H
#define KMAG_DEBUGINFO_PROBE_PLAN_CALLS_H

#include "debuginfo/probe/planner.h"

/* Adds the probe points that lie in the planner's current object. */
int plan_calls(struct planner *planner);

#endif
