/* SPDX-License-Identifier: GPL-2.0-only */
/* The replay's baseline: the trampoline for pairs, with an array by callee in place of the table. */
#include "trampoline-macros.S"

/* As in count_by_address(): 64 MiB of code, with a counter of 8 bytes for each 16. */
#define COUNTER_MASK ((64 << 20) / 2 - 8)

.macro COUNT_CALLEE context
	mov	PER_CPU_VAR(kmag_active_table + 8 * \context), %rax
	test	%rax, %rax
	jz	1f
	mov	(%rsp), %r11
	shr	$1, %r11
	and	$COUNTER_MASK, %r11
	incq	(%rax, %r11)
1:	RETURN_PREEMPTIBLE
.endm

	.text
	TRAMPOLINE array_trampoline, COUNT_CALLEE, kmag_direct_miss
