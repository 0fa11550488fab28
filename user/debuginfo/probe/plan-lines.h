/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Plans a trace of source lines (--at). As with a debugger's breakpoint, a line gets one probe in
 * each copy of its function, where the first of the line's statements begins.
 */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_LINES_H
#define KMAG_DEBUGINFO_PROBE_PLAN_LINES_H

#include "debuginfo/probe/planner.h"

/* Adds the probe points that lie in the planner's current object. */
int plan_lines(struct planner *planner);

#endif
