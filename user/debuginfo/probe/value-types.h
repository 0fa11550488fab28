/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides how a trace shows a value of a C type, and collects the enums that name values. */
#ifndef KMAG_DEBUGINFO_PROBE_VALUE_TYPES_H
#define KMAG_DEBUGINFO_PROBE_VALUE_TYPES_H

#include "debuginfo/die.h"
#include "debuginfo/probe/planner.h"

bool describe_type(struct planner *planner, Dwarf_Die *type, const char *name,
		   struct value_type *described);
bool describe_value(struct planner *planner, Dwarf_Die *type, const char *name,
		    struct value_type *described);
u32 find_constants(struct planner *planner, Dwarf_Die *unit, const char *name, u64 *value);
const char *conventional_enum(const char *member);

#endif
