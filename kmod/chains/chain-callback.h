/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in which a call or a hand-off reaches the tree of chains. */
#ifndef KMAG_KMOD_CHAINS_CHAIN_CALLBACK_H
#define KMAG_KMOD_CHAINS_CHAIN_CALLBACK_H

#include <kmag/format.h>
#include <linux/ftrace.h>

void kmag_chain_call(unsigned long ip, unsigned long site, unsigned long sp, unsigned long arg0,
		     unsigned long arg1);
void kmag_chain_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs);

/* The same for a flight recording: these also write the call into the CPU's ring. */
void kmag_ring_call(unsigned long ip, unsigned long site, unsigned long sp, unsigned long arg0,
		    unsigned long arg1);
void kmag_ring_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			struct ftrace_regs *regs);

u32 kmag_chain_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
		       unsigned long sp);

#endif
