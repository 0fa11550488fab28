/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface between the trampolines and the C code that they call. */
#ifndef KMAG_X86_TRAMPOLINE_H
#define KMAG_X86_TRAMPOLINE_H

#include <asm/ftrace.h>

/* What a trampoline has on the stack when it calls C, from the lowest address up. */
struct kmag_trampoline_regs {
	unsigned long arguments[6];
#ifdef CONFIG_FRAME_POINTER
	unsigned long frames[5];
#endif
	unsigned long hook_end; /* the trampoline's return address */
	unsigned long site; /* the hooked function's return address */
};

static __always_inline unsigned long kmag_trampoline_ip(const struct kmag_trampoline_regs *regs)
{
	return regs->hook_end - MCOUNT_INSN_SIZE;
}

/* These are for ftrace_ops.trampoline, and cannot be called from C. */
void kmag_direct_trampoline(void);
void kmag_chain_trampoline(void);
void kmag_ring_trampoline(void);

/* The mask that all tables have. It is set before a recording of the direct engine counts. */
extern unsigned long kmag_direct_mask;

void kmag_direct_miss(const struct kmag_trampoline_regs *regs);
void kmag_direct_resched(const struct kmag_trampoline_regs *regs);
void kmag_direct_chain_miss(const struct kmag_trampoline_regs *regs);
void kmag_direct_ring_miss(const struct kmag_trampoline_regs *regs);
void kmag_direct_ring_add(const struct kmag_trampoline_regs *regs, u32 node);

/* In the tests' build, the trampoline for chains calls kmag_check() through this. */
void kmag_check_trampoline(const struct kmag_trampoline_regs *regs, u32 node);

#endif
