/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the attributes of DWARF's debugging information entries (DIEs). */
#ifndef KMAG_DEBUGINFO_DIE_H
#define KMAG_DEBUGINFO_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "util/base.h"

#define MAX_NESTING 64

#define for_each_child(die, parent)                                                       \
	for (Dwarf_Die(die), *more_ = dwarf_child(parent, &(die)) ? NULL : &(die); more_; \
	     more_ = dwarf_siblingof(&(die), &(die)) ? NULL : more_)

static inline bool die_is_named(Dwarf_Die *die, const char *name)
{
	return streq(dwarf_diename(die) ?: "", name);
}

u64 die_number(Dwarf_Die *die, int attribute, u64 otherwise);
bool die_type(Dwarf_Die *die, Dwarf_Die *type);
int die_peel_type(Dwarf_Die *type, Dwarf_Die *bare);
u64 die_size(Dwarf_Die *type);
u64 member_bit_offset(Dwarf_Die *member);
const char *type_name(Dwarf_Die *type);
const char *die_source_file(Dwarf_Die *die);
u64 die_entry_pc(Dwarf_Die *function);

#endif
