// SPDX-License-Identifier: GPL-2.0-only
/* arm64's branch instructions and calling convention. */
#include <elf.h>

#include "debuginfo/arch.h"

#define INSN_SIZE 4
#define BRK_MASK 0xffe0001f
#define BRK_BITS 0xd4200000

static const struct insn_encoding {
	u32 mask, bits;
	int kind;
	u32 shift, width; /* of the field that holds the branch's distance, in instructions */
	bool is_conditional;
} encodings[] = {
	{ 0xfc000000, 0x94000000, INSN_CALL, 0, 26 }, /* bl */
	{ 0xfc000000, 0x14000000, INSN_JUMP, 0, 26 }, /* b */
	{ 0xff000000, 0x54000000, INSN_JUMP, 5, 19, true }, /* b.cond */
	{ 0x7e000000, 0x34000000, INSN_JUMP, 5, 19, true }, /* cbz, cbnz */
	{ 0x7e000000, 0x36000000, INSN_JUMP, 5, 14, true }, /* tbz, tbnz */
	/* blr; the masks of blr, br and ret also match their pointer-authenticating forms. */
	{ 0xfefff000, 0xd63f0000, INSN_CALL },
	{ 0xfefff000, 0xd61f0000, INSN_JUMP }, /* br */
	{ 0xfffff000, 0xd65f0000, INSN_RETURN },
	{ 0xffffffff, 0xd503201f, INSN_NOP },
};

static bool decode(struct bytes code, struct instruction *instruction)
{
	const struct insn_encoding *encoding;
	u64 word;

	if (bytes_left(&code) < INSN_SIZE)
		return false;
	word = take_uint(&code, INSN_SIZE);
	*instruction =
		(struct instruction){ .size = INSN_SIZE, .is_trap = (word & BRK_MASK) == BRK_BITS };
	for (encoding = encodings; (word & encoding->mask) != encoding->bits;)
		if (++encoding == encodings + ARRAY_SIZE(encodings))
			return true;

	instruction->kind = encoding->kind;
	instruction->is_conditional = encoding->is_conditional;
	if (encoding->width) {
		u32 spare = 64 - encoding->width;
		s64 nr_insns = (s64)(word >> encoding->shift << spare) >> spare;

		instruction->is_direct = instruction->is_far = true;
		instruction->distance = (nr_insns - 1) * INSN_SIZE;
	}
	return true;
}

const struct arch arch_arm64 = {
	.name = "aarch64",
	.elf_machine = EM_AARCH64,
	.decode = decode,
	.hook_size = 3 * INSN_SIZE, /* two nops, which a bti may precede */
	.max_dwarf_skip = 3 * INSN_SIZE,
	.hook_nops = 2,
	.idle_hook = 0xaa1e03e9, /* mov x9, x30 */
	.nr_registers = 32,
	.stack_pointer = 31,
	.nr_argument_registers = 8,
	.argument_registers = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.syscall_prefix = "__arm64_sys_",
	.syscall_offsets = { 0, 8, 16, 24, 32, 40 },
};
