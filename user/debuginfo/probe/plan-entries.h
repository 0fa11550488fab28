/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans --at for a file without DWARF, which knows no lines but only where functions start. */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_ENTRIES_H
#define KMAG_DEBUGINFO_PROBE_PLAN_ENTRIES_H

#include "debuginfo/probe/planner.h"

/* Adds the probe points that lie in the planner's current object. */
int plan_entries(struct planner *planner);

#endif
