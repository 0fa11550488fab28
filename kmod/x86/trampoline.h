/* SPDX-License-Identifier: GPL-2.0-only */
/* Between trampoline.S and the C code that it calls. */
#ifndef KMAG_X86_TRAMPOLINE_H
#define KMAG_X86_TRAMPOLINE_H

#include <asm/ftrace.h>

/* The stack, as a trampoline shows it to C. */
struct kmag_trampoline_regs {
	unsigned long arguments[6];
	unsigned long ax;
#ifdef CONFIG_FRAME_POINTER
	unsigned long frames[4];
#endif
	unsigned long hook_end;
	unsigned long site;
};

static __always_inline unsigned long kmag_trampoline_ip(const struct kmag_trampoline_regs *regs)
{
	return regs->hook_end - MCOUNT_INSN_SIZE;
}

/* Only their addresses are of use. */
void kmag_direct_trampoline(void);
void kmag_chain_trampoline(void);

extern unsigned long kmag_direct_mask; /* of the tables; set when an ops is registered */

void kmag_direct_miss(const struct kmag_trampoline_regs *regs);
void kmag_direct_resched(const struct kmag_trampoline_regs *regs);
void kmag_chain_fastpath(const struct kmag_trampoline_regs *regs);

#endif
