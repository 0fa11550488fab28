/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds a function's calls and jumps in its machine code, which unlike DWARF also covers assembly.
 */
#ifndef KMAG_DEBUGINFO_MACHINE_CODE_H
#define KMAG_DEBUGINFO_MACHINE_CODE_H

#include "debuginfo/branch.h"
#include "debuginfo/debug-file.h"

/* These return false if the file has no machine code, or kmag has no decoder for it. */
bool code_read(struct debug_file *file, const struct elf_symbol *symbol,
	       struct function_body *body);
bool code_read_instruction(struct debug_file *file, u64 address, u64 end,
			   struct instruction *instruction, struct branch_insn *branch);
bool code_is_hookable(struct debug_file *file, const struct elf_symbol *symbol);
u64 code_after_hook(struct debug_file *file, u64 entry);
bool code_is_available(const struct debug_file *file);

#endif
