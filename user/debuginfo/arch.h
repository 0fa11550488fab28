/* SPDX-License-Identifier: GPL-2.0-only */
/* What depends on the machine that a debug file is for: its code, and its calling convention. */
#ifndef KMAG_DEBUGINFO_ARCH_H
#define KMAG_DEBUGINFO_ARCH_H

#include "debuginfo/bytes.h"

struct instruction {
	enum { INSN_OTHER, INSN_NOP, INSN_CALL, INSN_JUMP, INSN_RETURN } kind;
	u32 size;
	bool is_direct;
	bool is_far; /* so that in a module, a relocation of its last four bytes may say where to */
	s64 distance; /* of a direct branch, from the instruction's end */
};

struct arch {
	const char *name; /* as uname has it */
	u32 elf_machine;

	/* Fails if @code starts with no instruction. NULL if kmag was built without a decoder. */
	bool (*decode)(struct bytes code, struct instruction *instruction);
	u32 relocation_bias; /* from what a branch's relocation gives to its target */
	u32 hook_size; /* ftrace's hook ends within so many bytes, which change no argument */
	u32 max_dwarf_skip; /* how far into a function its DWARF may start: gcc 12 leaves out the hook */
	u32 hook_nops; /* what the compiler leaves for it; 0 if that is a call of __fentry__ */

	/* Registers are numbered as in DWARF. */
	u32 nr_registers;
	u32 stack_pointer;
	u32 pushed_by_call; /* bytes */
	u32 nr_argument_registers;
	u8 argument_registers[8];
};

extern const struct arch arch_x86_64, arch_arm64;

#endif
