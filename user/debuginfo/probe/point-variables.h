/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans what --vars and --when capture at a probe on a line. */
#ifndef KMAG_DEBUGINFO_PROBE_POINT_VARIABLES_H
#define KMAG_DEBUGINFO_PROBE_POINT_VARIABLES_H

#include "debuginfo/probe/location-expr.h"

/* Adds them to the latest probe point, which lies in @scope. */
void add_point_variables(struct planner *planner, struct probe_scope *scope);

#endif
