/* SPDX-License-Identifier: GPL-2.0-only */
/* The direct engine's trampoline for pairs: the equivalent of kmag_table_count_fast(). */
#include "trampoline-macros.S"

.macro COUNT_PAIR context
	mov	PER_CPU_VAR(kmag_active_table + 8 * \context), %rax
	test	%rax, %rax
	jz	1f
	MAKE_KEY %r10, \context
	HASH	%r10, %r11
	and	kmag_direct_mask(%rip), %r11
	cmp	%r10, SLOT_KEY(%rax, %r11)
	jne	.Lmiss
	incq	SLOT_CALLS(%rax, %r11)
1:	RETURN_PREEMPTIBLE
.endm

	.text
	TRAMPOLINE kmag_direct_trampoline, COUNT_PAIR, kmag_direct_miss
STACK_FRAME_NON_STANDARD_FP(kmag_direct_trampoline)
