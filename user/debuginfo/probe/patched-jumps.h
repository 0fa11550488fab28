/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The jumps that a kernel's machine code does not show: static branches, which are patched in at
 * run time, and the way from a faulting instruction to its fixup.
 */
#ifndef KMAG_DEBUGINFO_PROBE_PATCHED_JUMPS_H
#define KMAG_DEBUGINFO_PROBE_PATCHED_JUMPS_H

#include "debuginfo/debug-file.h"

struct patched_jump {
	u64 from, to;
};

typedef VEC(struct patched_jump) patched_jump_list;

patched_jump_list read_patched_jumps(const struct debug_file *file);
u64 patched_jump_from(const patched_jump_list *jumps, u64 address);

#endif
