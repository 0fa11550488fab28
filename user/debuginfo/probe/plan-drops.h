/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans the point for dropped packets, with the names of the kernel's reasons. */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_DROPS_H
#define KMAG_DEBUGINFO_PROBE_PLAN_DROPS_H

#include "debuginfo/probe/planner.h"

int plan_drops(struct planner *planner);

#endif
