/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Maps a code address to its compilation unit. A unit is identified by the offset of its header in
 * .debug_info, which is valid in every thread's Dwarf handle.
 */
#ifndef KMAG_DEBUGINFO_UNIT_INDEX_H
#define KMAG_DEBUGINFO_UNIT_INDEX_H

#include "debuginfo/debug-file.h"

#define NO_UNIT ((Dwarf_Off)-1)

struct unit_range {
	u64 start, end;
	Dwarf_Off unit;
};

struct unit_index {
	VEC(struct unit_range) ranges; /* disjoint, and sorted by address */
};

/* Reads only .debug_aranges. That is quick, but clang lists no C code there. */
struct unit_index unit_index_from_aranges(const struct debug_file *file);
/* Reads the root DIE of every unit, which works with any compiler. */
struct unit_index unit_index_from_dies(const struct debug_file *file);
void unit_index_free(struct unit_index *index);

Dwarf_Off unit_index_find(const struct unit_index *index, u64 address);
bool unit_root_die(Dwarf *dwarf, Dwarf_Off unit, Dwarf_Die *die);

#endif
