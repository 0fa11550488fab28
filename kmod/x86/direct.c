// SPDX-License-Identifier: GPL-2.0-only
/* The C functions that the direct engine's trampolines fall back on. */
#include "chains/chain-callback.h"
#include "chains/fastpath-cache.h"
#include "count/callback.h"
#include "x86/trampoline.h"

unsigned long kmag_direct_mask __read_mostly;

/* The key is not in its home slot, so let the callback count the call. */
void kmag_direct_miss(const struct kmag_trampoline_regs *regs)
{
	kmag_hook_call(kmag_trampoline_ip(regs), regs->site, NULL, NULL);
}

/* The call is new, or starts an interrupt, or needs more than counting. */
void kmag_direct_chain_miss(const struct kmag_trampoline_regs *regs)
{
	kmag_chain_call(kmag_trampoline_ip(regs), regs->site, (unsigned long)&regs->site,
			regs->arguments[0], regs->arguments[1]);
}

void kmag_direct_ring_miss(const struct kmag_trampoline_regs *regs)
{
	kmag_ring_call(kmag_trampoline_ip(regs), regs->site, (unsigned long)&regs->site,
		       regs->arguments[0], regs->arguments[1]);
}

/* The call has been counted, but the ring is off, or has another clock, or needs a new epoch. */
void kmag_direct_ring_add(const struct kmag_trampoline_regs *regs, u32 node)
{
	kmag_ring_add(raw_cpu_read(kmag_fastpath.ring), node);
}

/* A reschedule fell due while the trampoline had preemption off. */
void kmag_direct_resched(const struct kmag_trampoline_regs *regs)
{
	preempt_disable_notrace();
	preempt_enable_notrace();
}
