// SPDX-License-Identifier: GPL-2.0-only
/* x86-64's branch instructions, decoded by Zydis, and its calling convention. */
#include <elf.h>

#include "debuginfo/arch.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>

static bool decode(struct bytes code, struct instruction *instruction)
{
	ZydisDecodedInstruction decoded;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
	if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.at, bytes_left(&code),
						      &decoded)))
		return false;

	*instruction = (struct instruction){ .size = decoded.length,
					     .is_direct = decoded.raw.imm[0].is_relative,
					     .is_far = decoded.raw.imm[0].size == 32,
					     .distance = decoded.raw.imm[0].value.s };
	if (decoded.mnemonic == ZYDIS_MNEMONIC_RET)
		instruction->kind = INSN_RETURN;
	else if (decoded.mnemonic == ZYDIS_MNEMONIC_CALL)
		instruction->kind = INSN_CALL;
	else if (decoded.mnemonic >= ZYDIS_MNEMONIC_JB && decoded.mnemonic <= ZYDIS_MNEMONIC_JZ)
		instruction->kind = INSN_JUMP;
	else if (decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
		instruction->kind = INSN_NOP;
	instruction->is_conditional = decoded.mnemonic != ZYDIS_MNEMONIC_JMP;
	instruction->is_trap = decoded.mnemonic == ZYDIS_MNEMONIC_UD2 ||
			       decoded.mnemonic == ZYDIS_MNEMONIC_INT3;
	return true;
}
#endif

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.elf_machine = EM_X86_64,
#ifdef HAVE_ZYDIS
	.decode = decode,
#endif
	.relocation_bias = 4, /* a branch is relative to the end of its displacement */
	.hook_size = 9, /* endbr64 and a call */
	.idle_hook = 0x00441f0f, /* a nop of five bytes */
	.nr_registers = 16,
	.stack_pointer = 7,
	.pushed_by_call = 8,
	.nr_argument_registers = 6,
	.argument_registers = { 5, 4, 1, 2, 8, 9 },
	.syscall_prefix = "__x64_sys_",
	.syscall_offsets = { 112, 104, 96, 56, 72, 64 }, /* di, si, dx, r10, r8, r9 */
};
