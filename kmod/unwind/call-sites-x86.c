// SPDX-License-Identifier: GPL-2.0-only
/* Reads x86 code to tell how a function was entered: by which call, or by a tail call. */
#include <asm/text-patching.h>
#include <linux/irqflags.h>
#include <linux/kallsyms.h>
#include <linux/uaccess.h>

#include "unwind/unwind.h"

/* kallsyms still names init text that has been freed, so reading code may fault. */
static bool kmag_read_code(u8 *to, unsigned long from, size_t size)
{
	bool thought_on = lockdep_hardirqs_enabled();

	if (!copy_from_kernel_nofault(to, (const void *)from, size))
		return true;
	/*
	 * The callback hides from lockdep that interrupts are off, but the fault has told it.
	 * Restore lockdep's view.
	 */
	if (thought_on)
		trace_hardirqs_on();
	return false;
}

/* The target of the five-byte call or jump @insn, which lies at @addr. */
static unsigned long kmag_far_target(const u8 *insn, unsigned long addr)
{
	s32 distance;

	memcpy(&distance, insn + 1, sizeof(distance));
	return addr + JMP32_INSN_SIZE + distance;
}

/* Is the call before @site a direct one? Then a second function can only be reached by a jump. */
static bool kmag_site_is_direct(unsigned long site, char *symbol)
{
	unsigned long call = site - CALL_INSN_SIZE;
	u8 insn[CALL_INSN_SIZE];

	return kmag_range_has(kmag_function_at(site - 1, symbol), call) &&
	       kmag_read_code(insn, call, sizeof(insn)) && insn[0] == CALL_INSN_OPCODE &&
	       kmag_function_at(kmag_far_target(insn, call), symbol).size &&
	       !strstr(symbol, "__x86_indirect");
}

/* May the instruction before the text address @site have called @function? */
bool kmag_site_may_call(unsigned long site, struct kmag_range function)
{
	unsigned long target, call = site - CALL_INSN_SIZE;
	u8 insn[CALL_INSN_SIZE];

	if (!kmag_read_code(insn, call, sizeof(insn)))
		return false;
	/* "call *%reg" */
	if (insn[0] != CALL_INSN_OPCODE)
		return insn[3] == 0xff && (insn[4] & 0xf8) == 0xd0;
	/* Call depth tracking moves the target into the padding before the function. */
	target = kmag_far_target(insn, call);
	return kmag_range_has(function, target) || function.start - target < 16;
}

/* Is @insn a jump to @target? No decoder is needed: other bytes hardly ever encode that address. */
static bool kmag_is_jump(const u8 *insn, size_t size, unsigned long addr, unsigned long target)
{
	if (*insn == JMP8_INSN_OPCODE || (*insn & 0xf0) == 0x70)
		return size >= JMP8_INSN_SIZE && addr + JMP8_INSN_SIZE + (s8)insn[1] == target;
	if (*insn == JMP32_INSN_OPCODE || (*insn & 0xf0) == 0x80)
		return size >= JMP32_INSN_SIZE && kmag_far_target(insn, addr) == target;
	return false;
}

static bool kmag_has_jump(struct kmag_range code, unsigned long target)
{
	enum { STRIDE = 64 };
	u8 bytes[STRIDE + JMP32_INSN_SIZE];
	unsigned long at, end = code.start + code.size;
	size_t i, size;

	for (at = code.start; at < end; at += STRIDE) {
		size = min_t(size_t, end - at, sizeof(bytes));
		if (!kmag_read_code(bytes, at, size))
			return false;
		for (i = 0; i < min_t(size_t, size, STRIDE); i++)
			if (kmag_is_jump(bytes + i, size - i, at + i, target))
				return true;
	}
	return false;
}

/**
 * kmag_was_tail_call - did the function @first jump to @second?
 * @site: the return address of both, which may instead have called each in turn
 * @first: an address in the function that was entered first
 * @second: an address in the function that was entered next
 * @symbol: KSYM_SYMBOL_LEN bytes of scratch space
 *
 * An indirect jump after an indirect call is not recognised.
 * Interrupts are off, and this calls traceable functions.
 */
bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second, char *symbol)
{
	if (!kmag_may_unwind())
		return false;
	return kmag_site_is_direct(site, symbol) ||
	       kmag_has_jump(kmag_function_at(first, symbol),
			     kmag_function_at(second, symbol).start);
}
