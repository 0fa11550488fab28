// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ftrace callback for chains, and its fast path. That takes the calls which have a link
 * already and need only be counted, and leaves interrupts on. It calls nothing traceable.
 *
 * Every instruction here shows in "make bench".
 */
#include <linux/irqflags.h>

#include "base/key.h"
#include "chains/chain-callback.h"
#include "chains/chain-lookup.h"
#include "chains/chain-slowpath.h"
#include "chains/fastpath-cache.h"
#include "count/active-table.h"

/* Does @call need nothing but counting? Its link must have no new greatest depth of stack. */
static __always_inline bool kmag_needs_only_count(const struct kmag_call *call)
{
	return call->link &&
	       !(READ_ONCE(call->link->flags) & ~(KMAG_LINK_SYSCALL | KMAG_LINK_INTERRUPT)) &&
	       call->shadow->top - call->sp <= READ_ONCE(call->link->stack) &&
	       !kmag_shadow_ends_at(call->shadow, call->frame);
}

static __always_inline bool kmag_chain_fastpath(unsigned long ip, unsigned long site,
						unsigned long sp, enum kmag_context context)
{
	struct kmag_call call = { .key = kmag_key(site, ip, context),
				  .site = site,
				  .sp = sp,
				  .shadow = raw_cpu_read(kmag_fastpath.recent[context]) };

	if (!kmag_shadow_covers(call.shadow, sp))
		return false;
	kmag_chain_lookup(raw_cpu_read(kmag_this_chain_cpu), &call);
	if (!kmag_needs_only_count(&call))
		return false;
	kmag_shadow_push(call.shadow, call.frame, sp, site, call.link->node);
	local64_inc(raw_cpu_read(kmag_fastpath.counts) + call.link->node);
	kmag_check(call.link->node, site);
	return true;
}

static noinline void kmag_chain_miss(unsigned long ip, unsigned long site, unsigned long sp,
				     unsigned long arg0, unsigned long arg1)
{
	unsigned long arguments[] = { arg0, arg1 }, flags;

	raw_local_irq_save(flags);
	kmag_chain_slowpath(ip, site, sp, arguments);
	raw_local_irq_restore(flags);
}

/* Count a call of the hook at @ip, whose return address @site has the slot @sp. */
void kmag_chain_call(unsigned long ip, unsigned long site, unsigned long sp, unsigned long arg0,
		     unsigned long arg1)
{
	enum kmag_context context;

	preempt_disable_notrace();
	context = kmag_context_now();
	if (raw_cpu_read(kmag_active_table[context]) && !kmag_chain_fastpath(ip, site, sp, context))
		kmag_chain_miss(ip, site, sp, arg0, arg1);
	preempt_enable_notrace();
}

void kmag_chain_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	kmag_chain_call(ip, site, kmag_hooked_slot(regs), kmag_hooked_argument(regs, 0),
			kmag_hooked_argument(regs, 1));
}
