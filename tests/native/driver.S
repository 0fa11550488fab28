/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a trampoline for each of a list of calls, on the stack that each call names. */
#include <linux/linkage.h>

/* The members of struct native_call. */
#define CALL_HOOK_END	0
#define CALL_SITE	4
#define CALL_SLOT	8
#define CALL_SHADOW	12
#define CALL_BYTES	16

#include "offsets.h"

	.text
SYM_FUNC_START(native_run)
	.irp reg, rbx, rbp, r12, r13
	push	%\reg
	.endr
	mov	%rdi, %rbp
	lea	-CALL_BYTES(%rsi), %rbx
	mov	%rdx, %r12
	mov	%rsp, %r13

	.globl	native_next
native_next:
	add	$CALL_BYTES, %rbx
	cmp	%r12, %rbx
	je	1f
	mov	CALL_SHADOW(%rbx), %eax
	mov	%rax, kmag_fastpath + CACHE_RECENT(%rip)
	mov	CALL_SLOT(%rbx), %eax
	lea	8(%rax), %rsp
	movslq	CALL_SITE(%rbx), %rax
	push	%rax
	movslq	CALL_HOOK_END(%rbx), %rax
	push	%rax
	jmp	*%rbp

1:	mov	%r13, %rsp
	.irp reg, r13, r12, rbp, rbx
	pop	%\reg
	.endr
	ret
SYM_FUNC_END(native_run)

/* kmag_direct_NAME() calls native_NAME(), on the stack of native_run()'s caller. */
.macro ON_OWN_STACK name
SYM_FUNC_START(kmag_direct_\name)
	xchg	%rsp, %r13
	sub	$8, %rsp
	mov	%rbx, %rdi
	call	native_\name
	add	$8, %rsp
	xchg	%rsp, %r13
	ret
SYM_FUNC_END(kmag_direct_\name)
.endm

	ON_OWN_STACK miss
	ON_OWN_STACK chain_miss
	ON_OWN_STACK ring_miss
	ON_OWN_STACK ring_add

SYM_FUNC_START(kmag_direct_resched)
	ud2
SYM_FUNC_END(kmag_direct_resched)
