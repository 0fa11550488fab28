/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds what a name in an expression stands for at a probed instruction. */
#ifndef KMAG_DEBUGINFO_PROBE_NAME_LOOKUP_H
#define KMAG_DEBUGINFO_PROBE_NAME_LOOKUP_H

#include "debuginfo/probe/location-expr.h"

bool find_variable(struct probe_scope *scope, const char *name, Dwarf_Die *found);
bool find_type(const struct planner *planner, struct probe_scope *scope, const char *name,
	       Dwarf_Die *found);

#endif
