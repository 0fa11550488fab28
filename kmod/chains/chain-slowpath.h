/* SPDX-License-Identifier: GPL-2.0-only */
/* The slow paths, which can count any call or hand-off. The caller has interrupts off. */
#ifndef KMAG_CHAINS_CHAIN_SLOWPATH_H
#define KMAG_CHAINS_CHAIN_SLOWPATH_H

#include <kmag/format.h>
#include <linux/types.h>

void kmag_chain_slowpath(unsigned long ip, unsigned long site, unsigned long sp,
			 const unsigned long *arguments, bool irqs_off);
u32 kmag_handoff_slowpath(enum kmag_handoff kind, unsigned long target, unsigned long site,
			  unsigned long sp);

/* In the tests' build, tests/check/check.c compares each chain with the kernel's unwinder. */
#ifdef KMAG_CHECK
void kmag_check(u32 node, unsigned long site);
#else
static inline void kmag_check(u32 node, unsigned long site)
{
}
#endif

#endif
