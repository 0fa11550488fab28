/* SPDX-License-Identifier: GPL-2.0-only */
/* Plans a trace of a struct (--struct): its layout, and the members to capture. */
#ifndef KMAG_DEBUGINFO_PROBE_PLAN_STRUCT_H
#define KMAG_DEBUGINFO_PROBE_PLAN_STRUCT_H

#include "debuginfo/die.h"
#include "debuginfo/probe/planner.h"

bool points_to_struct(struct planner *planner, Dwarf_Die *parameter, Dwarf_Die *structure);
int plan_struct(struct planner *planner, Dwarf_Die *structure);

#endif
