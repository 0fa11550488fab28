/* SPDX-License-Identifier: GPL-2.0-only */
/* The direct engine's trampoline for pairs: the equivalent of kmag_table_count_fast(). */
#include "trampoline-macros.S"

.macro COUNT_PAIR context
	MAKE_KEY %r10, \context
	HASH	%r10, %r11
	and	kmag_direct_mask(%rip), %r11

	/* Add the active table. A kernel address makes the sum negative, and NULL does not. */
	add	PER_CPU_VAR(kmag_active_table + 8 * \context), %r11
	jns	1f
	cmp	%r10, SLOT_KEY(%r11)
	jne	.Lmiss
	incq	SLOT_CALLS(%r11)
1:	RETURN_PREEMPTIBLE
.endm

	.text
	TRAMPOLINE kmag_direct_trampoline, COUNT_PAIR, kmag_direct_miss
STACK_FRAME_NON_STANDARD_FP(kmag_direct_trampoline)
