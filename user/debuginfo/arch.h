/* SPDX-License-Identifier: GPL-2.0-only */
/* What depends on a debug file's architecture: its instructions and calling convention. */
#ifndef KMAG_DEBUGINFO_ARCH_H
#define KMAG_DEBUGINFO_ARCH_H

#include "debuginfo/bytes.h"

struct instruction {
	enum { INSN_OTHER, INSN_NOP, INSN_CALL, INSN_JUMP, INSN_RETURN } kind;
	u32 size;
	bool is_direct;
	bool is_far; /* a module's relocation of the last four bytes may give the target */
	s64 distance; /* of a direct branch, from the instruction's end */
	bool is_conditional; /* of a jump */
	bool is_trap; /* as in BUG() and WARN() */
};

#define SYSCALL_ARGUMENTS 6
/* The DWARF number of %rax and of x0. */
#define RESULT_REGISTER 0

struct arch {
	const char *name; /* as "uname -m" prints it */
	u32 elf_machine;

	/*
	 * Decodes the instruction at the start of @code, or returns false if that is invalid. NULL
	 * if kmag was built without a decoder for this architecture.
	 */
	bool (*decode)(struct bytes code, struct instruction *instruction);
	u32 relocation_bias; /* add to a branch relocation's value to get the branch's target */
	/*
	 * ftrace's patch site ends within this many bytes of a function's start, and those bytes
	 * change no argument.
	 */
	u32 hook_size;
	/*
	 * DWARF may start a function this many bytes after its symbol, because gcc 12 leaves out
	 * the patch site.
	 */
	u32 max_dwarf_skip;
	u32 hook_nops; /* nops in the patch site; 0 if the site is a call of __fentry__ */
	u32 idle_hook; /* the first four bytes of the patch site in a running kernel */

	/* Registers are numbered as in DWARF. */
	u32 nr_registers;
	u32 stack_pointer;
	u32 pushed_by_call; /* bytes that a call instruction puts on the stack */
	u32 nr_argument_registers;
	u8 argument_registers[8];

	const char *syscall_prefix; /* of the entry points of the native system calls */
	u8 syscall_offsets[SYSCALL_ARGUMENTS]; /* of their arguments in struct pt_regs */
};

extern const struct arch arch_x86_64, arch_arm64;

#endif
