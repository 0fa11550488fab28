/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's calls and tail calls, as found in its machine code or else in its DWARF. */
#ifndef KMAG_DEBUGINFO_BRANCH_H
#define KMAG_DEBUGINFO_BRANCH_H

#include "util/base.h"

struct branch_insn {
	u64 end; /* the address after the instruction */
	bool is_jump;
	/* An indirect branch has neither @target nor @external. */
	u64 target;
	const char *external; /* the target's name, if the file does not give its address */
};

struct function_body {
	u32 traits; /* FUNCTION_RETURNS if a return was seen or cannot be ruled out */
	u32 nr_nops;
	VEC(struct branch_insn) branches;
};

#endif
