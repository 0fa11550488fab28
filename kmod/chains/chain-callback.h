/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in which a call, a hand-off or a sleep reaches the tree of chains. */
#ifndef KMAG_CHAINS_CHAIN_CALLBACK_H
#define KMAG_CHAINS_CHAIN_CALLBACK_H

#include <kmag/format.h>
#include <linux/ftrace.h>

void kmag_chain_slowpath(unsigned long ip, unsigned long site, unsigned long sp,
			 const unsigned long *arguments);
void kmag_chain_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs);
void kmag_chain_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
			unsigned long sp);
void kmag_chain_note_sleep(unsigned long sp);

/* In the tests' build, tests/check/check.c compares each chain with the kernel's unwinder. */
#ifdef KMAG_CHECK
void kmag_check(u32 node, unsigned long site);
#else
static inline void kmag_check(u32 node, unsigned long site)
{
}
#endif

#endif
