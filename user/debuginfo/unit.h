/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_UNIT_H
#define KMAG_DEBUGINFO_UNIT_H

#include "debuginfo/walk.h"

/* Answer queries, sorted by address, that all lie in one compilation unit. */
void unit_answer(const struct debug_file *file, Dwarf_Die *unit, struct query **queries, u32 nr);

#endif
