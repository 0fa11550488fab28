/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Answers DWARF queries within one compilation unit. The walk over its DIEs descends only into the
 * scopes that contain a queried address.
 */
#ifndef KMAG_DEBUGINFO_UNIT_WALK_H
#define KMAG_DEBUGINFO_UNIT_WALK_H

#include "debuginfo/debug-file.h"
#include "debuginfo/dwarf-query.h"

/* @queries must be sorted by address, and must all lie in @unit. */
void walk_unit(const struct debug_file *file, Dwarf_Die *unit, struct dwarf_query **queries,
	       u32 nr);

#endif
