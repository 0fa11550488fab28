/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans what a function's entry captures: its arguments, and the names of what they point to. */
#ifndef KMAG_DEBUGINFO_PROBE_ARGUMENTS_H
#define KMAG_DEBUGINFO_PROBE_ARGUMENTS_H

#include "debuginfo/probe/location-expr.h"

void add_arguments(struct planner *planner, struct probe_scope *scope);

#endif
