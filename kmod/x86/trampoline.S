/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The trampolines that a hooked function calls in place of ftrace's own.
 *
 * They are given to ftrace as ftrace_ops.trampoline. ftrace uses that only for functions that
 * no other ops hooks, and calls ftrace_ops.func for the rest.
 *
 * On entry, 0(%rsp) is the address after the hook's call, and 8(%rsp) is the hooked function's
 * return address. Only %r10, %r11 and the flags are free.
 */
#include <asm/asm-offsets.h>
#include <asm/ibt.h>
#include <asm/nospec-branch.h>
#include <asm/percpu.h>
#include <linux/linkage.h>
#include <linux/objtool.h>

#include "offsets.h"
#include "compat.h"

#define PREEMPT_COUNT	PER_CPU_VAR(KMAG_PREEMPT_COUNT + PREEMPT_COUNT_OFFSET)

/*
 * The hooked function has no stack frame yet. Build one for it and one for the trampoline, as
 * ftrace does, or a frame-pointer unwinder would miss the function's caller.
 */
.macro FRAMES_BEGIN
#ifdef CONFIG_FRAME_POINTER
	pushq	8(%rsp)		/* the function's return address */
	push	%rbp
	mov	%rsp, %rbp
	pushq	16(%rsp)	/* the address after the hook's call */
	push	%rbp
	mov	%rsp, %rbp
#endif
.endm

.macro FRAMES_END
#ifdef CONFIG_FRAME_POINTER
	mov	16(%rsp), %rbp
	add	$32, %rsp
#endif
.endm

/* Call \function with a struct kmag_trampoline_regs, and return to the hooked function. */
.macro FINISH_IN function
	FRAMES_BEGIN
	.irp reg, rax, r9, r8, rcx, rdx, rsi, rdi
	push	%\reg
	.endr
	mov	%rsp, %rdi
	call	\function
	.irp reg, rdi, rsi, rdx, rcx, r8, r9, rax
	pop	%\reg
	.endr
	FRAMES_END
	RET
.endm

/* The equivalent of kmag_key() and kmag_table_count_fast(), with preemption off. */
.macro COUNT context
	mov	8(%rsp), %r10
	shl	$SITE_SHIFT, %r10
	add	(%rsp), %r10
	sub	$HOOK_SIZE, %r10
	.if \context & 1
	btc	$CONTEXT_SHIFT, %r10
	.endif
	.if \context & 2
	btc	$CONTEXT_SHIFT + 1, %r10
	.endif

	movabs	$HASH_FACTOR, %r11
	imul	%r10, %r11
	shr	$HASH_SHIFT, %r11
	and	kmag_direct_mask(%rip), %r11

	incl	PREEMPT_COUNT
	/* Add the active table. A kernel address makes the sum negative, and NULL does not. */
	add	PER_CPU_VAR(kmag_active_table + 8 * \context), %r11
	jns	1f
	cmp	%r10, SLOT_KEY(%r11)
	jne	.Lmiss
	incq	SLOT_CALLS(%r11)
	/*
	 * The preempt count has an inverted need-resched bit, so 0 means that a reschedule is
	 * due.
	 */
1:	KMAG_PREEMPT_DEC PREEMPT_COUNT
	jz	.Lresched
	RET
.endm

	.text

SYM_FUNC_START(kmag_direct_trampoline)
	KMAG_ENTER_TRAMPOLINE
	testl	$IN_NMI | IN_HARDIRQ | IN_SOFTIRQ, PREEMPT_COUNT
	jnz	.Linterrupt
	COUNT	CONTEXT_TASK

.Linterrupt:
	testl	$IN_NMI | IN_HARDIRQ, PREEMPT_COUNT
	jnz	.Lhard
	COUNT	CONTEXT_SOFTIRQ

.Lhard:
	testl	$IN_NMI, PREEMPT_COUNT
	jnz	.Lnmi
	COUNT	CONTEXT_HARDIRQ

.Lnmi:
	COUNT	CONTEXT_NMI

.Lmiss:
	/* The C callback starts from the beginning, and checks for a reschedule itself. */
	KMAG_PREEMPT_DEC PREEMPT_COUNT
	FINISH_IN kmag_direct_miss

.Lresched:
	FINISH_IN kmag_direct_resched
SYM_FUNC_END(kmag_direct_trampoline)
STACK_FRAME_NON_STANDARD_FP(kmag_direct_trampoline)

SYM_FUNC_START(kmag_chain_trampoline)
	KMAG_ENTER_TRAMPOLINE
	FINISH_IN kmag_chain_fastpath
SYM_FUNC_END(kmag_chain_trampoline)
STACK_FRAME_NON_STANDARD_FP(kmag_chain_trampoline)
