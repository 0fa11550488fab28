/* SPDX-License-Identifier: GPL-2.0-only */
/* Compiles the comparison of --when, such as "size > 1000", into fetch ops. */
#ifndef KMAG_DEBUGINFO_PROBE_CONDITIONS_H
#define KMAG_DEBUGINFO_PROBE_CONDITIONS_H

#include "debuginfo/probe/location-expr.h"

int capture_condition(struct planner *planner, struct probe_scope *scope, const char *text,
		      struct variable *variable);

#endif
