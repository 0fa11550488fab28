/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The direct engine's trampoline for a flight recording. It counts a chain, and then does what
 * kmag_ring_add() does while the clock is the TSC and the epoch lasts.
 */
#include "chain-macros.S"

#define ring	%r11
#define node	%r10d

.macro HEAD_TO_INDEX
	shr	$RING_STEP_SHIFT, %rcx
	and	RING_MASK(ring), %ecx
.endm

.macro ADD_TO_RING
	mov	%eax, node
	mov	CACHED(RING), ring
	/* One test rejects both a node that is outside and any mode but KMAG_RING_TSC. */
	cmp	RING_MODE(ring), node
	jb	.Lrejected
	movabs	$1 << RING_STEP_SHIFT, %rcx
	xadd	%rcx, RING_HEAD(ring)
	rdtsc
	cmp	%ecx, %edx
	jne	.Lepoch_over
	HEAD_TO_INDEX
	mov	node, RING_WHAT(ring, %rcx, 8)
	mov	%eax, RING_TIME(ring, %rcx, 8)
	CHAIN_DONE node
.endm

/* All contexts share the rare cases, which follow the last one. */
.macro COUNT_IN_RING context
	COUNT_CHAIN \context, ADD_TO_RING
	.if \context == CONTEXT_NMI
.Lrejected:
	cmp	$FIRST_NODE, node
	jae	.Lring_in_c
	CHAIN_DONE node
	RETURN_PREEMPTIBLE

.Lepoch_over:
	HEAD_TO_INDEX
	movl	$ENTRY_VOID << ENTRY_SHIFT, RING_WHAT(ring, %rcx, 8)
.Lring_in_c:
	pop	%rdx
	pop	%rcx
	CALL_C	kmag_direct_ring_add, node
	RETURN_PREEMPTIBLE
	.endif
.endm

	.text
	TRAMPOLINE kmag_ring_trampoline, COUNT_IN_RING, kmag_direct_ring_miss
STACK_FRAME_NON_STANDARD_FP(kmag_ring_trampoline)
