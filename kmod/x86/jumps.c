// SPDX-License-Identifier: GPL-2.0-only
/* Two functions were entered with one return address. The x86 code tells whether one jumped. */
#include <asm/text-patching.h>
#include <linux/kallsyms.h>

#include "unwind.h"

static unsigned long kmag_far_target(const u8 *end)
{
	s32 distance;

	memcpy(&distance, end - sizeof(distance), sizeof(distance));
	return (unsigned long)end + distance;
}

static bool kmag_site_is_direct(unsigned long site, char *symbol)
{
	const u8 *end = (const u8 *)site;

	return kmag_range_has(kmag_function_at(site - 1, symbol), site - CALL_INSN_SIZE) &&
	       end[-CALL_INSN_SIZE] == CALL_INSN_OPCODE &&
	       kmag_function_at(kmag_far_target(end), symbol).size &&
	       !strstr(symbol, "__x86_indirect");
}

/* No need to decode: bytes that look like a jump to just that address are one. */
static bool kmag_has_jump(struct kmag_range code, unsigned long target)
{
	const u8 *at = (const u8 *)code.start, *end = at + code.size;

	for (; at + JMP8_INSN_SIZE <= end; at++) {
		bool is_near = *at == JMP8_INSN_OPCODE || (*at & 0xf0) == 0x70;
		bool is_far = *at == JMP32_INSN_OPCODE || (*at & 0xf0) == 0x80;

		if (is_near && (unsigned long)at + JMP8_INSN_SIZE + (s8)at[1] == target)
			return true;
		if (is_far && at + JMP32_INSN_SIZE <= end &&
		    kmag_far_target(at + JMP32_INSN_SIZE) == target)
			return true;
	}
	return false;
}

/**
 * kmag_was_tail_call - did the function @first jump to @second?
 * @site: the return address of both, which may instead call one after the other
 * @first: an address in the one
 * @second: an address in the other
 * @symbol: KSYM_SYMBOL_LEN bytes of scratch space
 *
 * A jump through a pointer, after a call through a pointer, is not recognised.
 * Interrupts are off, and this calls hooked functions.
 */
bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second, char *symbol)
{
	if (!kmag_may_unwind())
		return false;
	return kmag_site_is_direct(site, symbol) ||
	       kmag_has_jump(kmag_function_at(first, symbol),
			     kmag_function_at(second, symbol).start);
}
