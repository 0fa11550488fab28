/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The body of the direct engine's trampolines for chains. It does what kmag_count_known() does for
 * a call whose parent is the newest intact frame, or that starts a system call. It writes nothing
 * until it knows that the call needs no more than counting.
 */
#include "trampoline-macros.S"

#define shadow	%rcx
#define frame	%r10
#define gap	%rdx
#define link	%rax

#define PUSHED		16
#define SLOT		PUSHED + 8(%rsp)
#define CACHED(member)	PER_CPU_VAR(kmag_fastpath + CACHE_##member)

/* Undo the pushes of COUNT_CHAIN, which has counted a call in \node. */
.macro CHAIN_DONE node
	pop	%rdx
	pop	%rcx
#ifdef KMAG_CHECK
	CALL_C	kmag_check_trampoline, \node
#endif
.endm

/* The macro \counted, if given, takes the place of CHAIN_DONE, and gets the node in %eax. */
.macro COUNT_CHAIN context, counted
	cmpq	$0, PER_CPU_VAR(kmag_active_table + 8 * \context)
	je	.Ldone\@
	push	%rcx
	push	%rdx
	mov	PER_CPU_VAR(kmag_fastpath + CACHE_RECENT + 8 * \context), shadow

	/* Find the newest frame that lies above this call's slot, and is intact. */
	lea	SLOT, %r11
	mov	SHADOW_NEWEST(shadow), frame
	mov	FRAME_SLOT(frame), gap
	sub	%r11, gap
	ja	.Labove\@
.Lpop\@:
	sub	$FRAME_BYTES, frame
	mov	FRAME_SLOT(frame), gap
	sub	%r11, gap
	jbe	.Lpop\@
.Labove\@:
	mov	(%r11, gap), %rax
	cmp	%eax, FRAME_SITE(frame)
	jne	.Loverwritten\@

.Lintact\@:
	/* Find the link. In its bucket, the key implies the parent; see kmag_bucket_of(). */
	MAKE_KEY %r11, \context, PUSHED
	HASH	%r11, link
	add	FRAME_NODE(frame), %eax
	and	CACHED(MASK), %eax
	shl	$3, link
	add	CACHED(HEADS), link
	mov	(link), link
.Lcompare\@:
	cmp	%r11, LINK_KEY(link)
	jne	.Lnext\@
	/* The link's flags and kind are the upper half: they must be 0, or those of SYSCALL_GAP. */
	cmp	%edx, LINK_GAP(link)
	jne	.Lnext\@

	/* Leave at a new greatest depth. That also rejects a gap over 16 bits that passed as flags. */
	lea	SLOT, %r11
	movzwl	LINK_STACK(link), %edx
	add	%r11, %rdx
	cmp	SHADOW_TOP(shadow), %rdx
	jb	.Lleave\@
	cmp	SHADOW_LAST(shadow), frame
	je	.Lleave\@

	/* As in kmag_shadow_push(). */
	mov	LINK_NODE(link), %eax
	mov	(%r11), %edx
	add	$FRAME_BYTES, frame
.Lpush\@:
	mov	%r11, FRAME_SLOT(frame)
	mov	%edx, FRAME_SITE(frame)
	mov	%eax, FRAME_NODE(frame)
	mov	frame, SHADOW_NEWEST(shadow)
	cmp	%r11, FRAME_SLOT(frame)
	jne	.Lpush\@

	mov	CACHED(COUNTS), %r11
	incq	(%r11, %rax, 8)
	.ifb \counted
	CHAIN_DONE %eax
	.else
	\counted
	.endif
.Ldone\@:
	RETURN_PREEMPTIBLE

.Loverwritten\@:
	/* As in kmag_frame_is_intact(). The root frame, which has no site, is never intact. */
	cmp	kmag_return_hooks(%rip), %rax
	je	.Lintact\@
	cmp	kmag_return_hooks + 8(%rip), %rax
	je	.Lintact\@
	cmpl	$0, FRAME_SITE(frame)
	jne	.Lpop\@
	xor	%edx, %edx
.Lroot\@:
	/* A root has no gap to check, so check that the call lies below the shadow's top. */
	cmp	SHADOW_TOP(shadow), %r11
	jb	.Lintact\@
	jmp	.Lleave\@

.Lnext\@:
	mov	LINK_NEXT(link), link
	test	link, link
	jnz	.Lcompare\@

	/* A system call's first call is a root, whatever frames the last one has left. */
	cmp	$SYSCALL_GAP, %edx
	mov	$SYSCALL_GAP, %edx
	lea	SHADOW_FRAMES(shadow), frame
	lea	SLOT, %r11
	jne	.Lroot\@
.Lleave\@:
	pop	%rdx
	pop	%rcx
	jmp	.Lmiss
.endm
