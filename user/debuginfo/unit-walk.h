/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_UNIT_WALK_H
#define KMAG_DEBUGINFO_UNIT_WALK_H

#include "debuginfo/debug-file.h"
#include "debuginfo/dwarf-query.h"

/* Answer queries, sorted by address, that all lie in one compilation unit. */
void walk_unit(const struct debug_file *file, Dwarf_Die *unit, struct dwarf_query **queries,
	       u32 nr);

#endif
