/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the direct engine's trampolines share. A hooked function calls one in place of ftrace's own.
 *
 * They are given to ftrace as ftrace_ops.trampoline. ftrace uses that only for functions that
 * no other ops hooks, and calls ftrace_ops.func for the rest.
 *
 * On entry, 0(%rsp) is the address after the hook's call, and 8(%rsp) is the hooked function's
 * return address. Only %rax, %r10, %r11 and the flags are free, as in BPF's trampolines.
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
 * ftrace does, or a frame-pointer unwinder would miss the function's caller. The layout must be
 * ftrace's, which the kernel's is_last_ftrace_frame() and kmag_unwind_slot() know.
 */
.macro FRAMES_BEGIN
#ifdef CONFIG_FRAME_POINTER
	push	%rbp
	pushq	16(%rsp)	/* the function's return address */
	push	%rbp
	mov	%rsp, %rbp
	pushq	24(%rsp)	/* the address after the hook's call */
	push	%rbp
	mov	%rsp, %rbp
#endif
.endm

.macro FRAMES_END
#ifdef CONFIG_FRAME_POINTER
	add	$32, %rsp
	pop	%rbp
#endif
.endm

/* Call \function with a struct kmag_trampoline_regs, and with the register \second if given. */
.macro CALL_C function, second
	FRAMES_BEGIN
	.irp reg, r9, r8, rcx, rdx, rsi, rdi
	push	%\reg
	.endr
	mov	%rsp, %rdi
	.ifnb \second
	mov	\second, %esi
	.endif
	call	\function
	.irp reg, rdi, rsi, rdx, rcx, r8, r9
	pop	%\reg
	.endr
	FRAMES_END
.endm

/* The equivalent of kmag_key(), in a trampoline that has pushed \pushed bytes. */
.macro MAKE_KEY key, context, pushed=0
	mov	\pushed + 8(%rsp), \key
	shl	$SITE_SHIFT, \key
	add	\pushed(%rsp), \key
	.if \context & 1
	btc	$CONTEXT_SHIFT, \key
	.endif
	.if \context & 2
	btc	$CONTEXT_SHIFT + 1, \key
	.endif
.endm

/* The equivalent of kmag_hash(). */
.macro HASH key, hash
	imul	$HASH_FACTOR, \key, \hash
	shr	$HASH_SHIFT, \hash
.endm

/*
 * Enable preemption, and return to the hooked function. The preempt count has an inverted
 * need-resched bit, so 0 means that a reschedule is due.
 */
.macro RETURN_PREEMPTIBLE
	KMAG_PREEMPT_DEC PREEMPT_COUNT
	jz	.Lresched
	RET
.endm

/*
 * Define the trampoline \name. The macro \count serves a context, with preemption off. It ends with
 * RETURN_PREEMPTIBLE, or with a jump to .Lmiss, which leaves the call to the C function \miss.
 */
.macro TRAMPOLINE name, count, miss
SYM_FUNC_START(\name)
	KMAG_ENTER_TRAMPOLINE
	incl	PREEMPT_COUNT
	testl	$IN_NMI | IN_HARDIRQ | IN_SOFTIRQ, PREEMPT_COUNT
	jnz	.Linterrupt
	\count	CONTEXT_TASK

.Linterrupt:
	testl	$IN_NMI | IN_HARDIRQ, PREEMPT_COUNT
	jnz	.Lhard
	\count	CONTEXT_SOFTIRQ

.Lhard:
	testl	$IN_NMI, PREEMPT_COUNT
	jnz	.Lnmi
	\count	CONTEXT_HARDIRQ

.Lnmi:
	\count	CONTEXT_NMI

.Lmiss:
	/* The C function starts from the beginning, and checks for a reschedule itself. */
	KMAG_PREEMPT_DEC PREEMPT_COUNT
	CALL_C	\miss
	RET

.Lresched:
	CALL_C	kmag_direct_resched
	RET
SYM_FUNC_END(\name)
.endm
