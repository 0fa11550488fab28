// SPDX-License-Identifier: GPL-2.0-only
/* The C half of the direct engine. */
#include "count/callback.h"
#include "x86/trampoline.h"

unsigned long kmag_direct_mask __read_mostly;

void kmag_direct_miss(const struct kmag_trampoline_regs *regs)
{
	kmag_hook_call(kmag_trampoline_ip(regs), regs->site, NULL, NULL);
}

void kmag_direct_resched(const struct kmag_trampoline_regs *regs)
{
	preempt_disable_notrace();
	preempt_enable_notrace();
}
