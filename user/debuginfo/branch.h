/* SPDX-License-Identifier: GPL-2.0-only */
/* What a function calls and jumps to, as its code or else its DWARF has it. */
#ifndef KMAG_DEBUGINFO_BRANCH_H
#define KMAG_DEBUGINFO_BRANCH_H

#include "util/base.h"

struct branch_insn {
	u64 end; /* the address after the instruction */
	bool is_jump;
	/* With neither of these, it goes through a pointer. */
	u64 target;
	const char *external; /* a symbol that the file only names */
};

struct function_body {
	u32 traits; /* FUNCTION_RETURNS, if a return was seen or cannot be ruled out */
	u32 nr_nops;
	VEC(struct branch_insn) branches;
};

#endif
