// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast paths of chains in C. They take the calls and hand-offs that have a link already and
 * need only be counted. They leave interrupts on, and call nothing traceable.
 *
 * Every instruction here shows in "make bench". A flight recording has its own copy of each path,
 * made with a constant @has_ring, so that other recordings pay for no test.
 */
#include <linux/irqflags.h>

#include "base/key.h"
#include "chains/chain-callback.h"
#include "chains/chain-lookup.h"
#include "chains/chain-slowpath.h"
#include "chains/fastpath-cache.h"
#include "count/active-table.h"

static __always_inline struct kmag_call kmag_call_of(unsigned long ip, unsigned long site,
						     unsigned long sp, enum kmag_context context)
{
	return (struct kmag_call){ .key = kmag_key(site, ip, context),
				   .site = site,
				   .sp = sp,
				   .shadow = raw_cpu_ptr(&kmag_fastpath)->recent[context] };
}

/*
 * Count @call, if that is all it needs: its link must have no flags but @harmless ones, and no new
 * greatest depth of stack, and the shadow must have room.
 */
static __always_inline bool kmag_try_count(const struct kmag_call *call, u8 harmless, bool has_ring)
{
	u32 node = call->link->node;

	if (data_race(call->link->flags & ~harmless ||
		      call->shadow->top - call->sp > call->link->stack) ||
	    kmag_shadow_ends_at(call->shadow, call->frame))
		return false;
	kmag_shadow_push(call->shadow, call->frame, call->sp, call->site, node);
	local64_inc(raw_cpu_ptr(&kmag_fastpath)->counts + node);
	if (has_ring && node >= KMAG_FIRST_NODE)
		kmag_ring_add(raw_cpu_ptr(&kmag_fastpath)->ring, node);
	kmag_check(node, call->site);
	return true;
}

/* The common case: the newest frame above the call is the caller's, and the link heads its bucket. */
static __always_inline bool kmag_count_first(struct kmag_call call, bool has_ring)
{
	unsigned long slot;

	call.frame = kmag_shadow_above(call.shadow, call.sp);
	call.link = READ_ONCE(
		*kmag_bucket_of(&raw_cpu_ptr(&kmag_fastpath)->buckets, call.key, call.frame->node));
	slot = READ_ONCE(call.frame->slot);
	/*
	 * The key implies the parent, and no gap matches for the root frame. The test of the depth in
	 * kmag_try_count() rejects a call on another stack than the shadow's.
	 */
	return call.link->key == call.key && call.sp + call.link->gap == slot &&
	       kmag_frame_has_site(call.frame, kmag_slot_peek_near(slot, call.sp)) &&
	       kmag_try_count(&call, 0, has_ring);
}

static __always_inline bool kmag_count_known(struct kmag_call call, bool has_ring)
{
	if (kmag_shadow_covers(call.shadow, call.sp))
		kmag_chain_lookup(raw_cpu_read(kmag_this_chain_cpu), &call);
	return call.link &&
	       kmag_try_count(&call, KMAG_LINK_SYSCALL | KMAG_LINK_INTERRUPT, has_ring);
}

static noinline void kmag_chain_miss(unsigned long ip, unsigned long site, unsigned long sp,
				     unsigned long arg0, unsigned long arg1)
{
	unsigned long arguments[] = { arg0, arg1 }, flags;

	raw_local_irq_save(flags);
	kmag_chain_slowpath(ip, site, sp, arguments, raw_irqs_disabled_flags(flags));
	raw_local_irq_restore(flags);
}

static __always_inline void kmag_count_any(unsigned long ip, unsigned long site, unsigned long sp,
					   unsigned long arg0, unsigned long arg1, bool has_ring)
{
	enum kmag_context context;

	preempt_disable_notrace();
	context = kmag_context_now();
	if (raw_cpu_read(kmag_active_table[context]) &&
	    !kmag_count_known(kmag_call_of(ip, site, sp, context), has_ring))
		kmag_chain_miss(ip, site, sp, arg0, arg1);
	preempt_enable_notrace();
}

/* Count a call of the hook at @ip, whose return address @site has the slot @sp. */
noinline void kmag_chain_call(unsigned long ip, unsigned long site, unsigned long sp,
			      unsigned long arg0, unsigned long arg1)
{
	kmag_count_any(ip, site, sp, arg0, arg1, false);
}

noinline void kmag_ring_call(unsigned long ip, unsigned long site, unsigned long sp,
			     unsigned long arg0, unsigned long arg1)
{
	kmag_count_any(ip, site, sp, arg0, arg1, true);
}

static __always_inline bool kmag_count_quickly(unsigned long ip, unsigned long site,
					       unsigned long sp, enum kmag_context context,
					       bool has_ring)
{
	return !raw_cpu_read(kmag_active_table[context]) ||
	       kmag_count_first(kmag_call_of(ip, site, sp, context), has_ring);
}

static __always_inline void kmag_count_hooked(unsigned long ip, unsigned long site,
					      struct ftrace_regs *regs, bool has_ring)
{
	unsigned long sp = kmag_hooked_slot(regs);
	bool done = false;

	/* Tasks and softirqs, the busy contexts, each have an inlined copy with constant key bits. */
	preempt_disable_notrace();
	if (likely(in_task()))
		done = kmag_count_quickly(ip, site, sp, KMAG_TASK, has_ring);
	else if (!(preempt_count() & (NMI_MASK | HARDIRQ_MASK)))
		done = kmag_count_quickly(ip, site, sp, KMAG_SOFTIRQ, has_ring);
	if (unlikely(!done))
		(has_ring ? kmag_ring_call : kmag_chain_call)(
			ip, site, sp, kmag_hooked_argument(regs, 0), kmag_hooked_argument(regs, 1));
	/* A reschedule must wait for the call's frame, or the scheduler's chains would lack it. */
	preempt_enable_notrace();
}

void kmag_chain_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	kmag_count_hooked(ip, site, regs, false);
}

void kmag_ring_callback(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			struct ftrace_regs *regs)
{
	kmag_count_hooked(ip, site, regs, true);
}

static __always_inline struct kmag_link *kmag_count_known_handoff(struct kmag_call call)
{
	if (kmag_shadow_covers(call.shadow, call.sp))
		kmag_chain_lookup(raw_cpu_read(kmag_this_chain_cpu), &call);
	if (!call.link)
		return NULL;
	/* If few functions are hooked, no call may come to drop the dead frames. */
	WRITE_ONCE(call.shadow->newest, call.frame);
	local64_inc(raw_cpu_ptr(&kmag_fastpath)->counts + call.link->node);
	return call.link;
}

/*
 * Count a hand-off like a call of @target from @site, but push no frame. Returns the node that
 * makes it, or KMAG_ROOT if it was not counted.
 */
u32 kmag_chain_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
		       unsigned long sp)
{
	enum kmag_context context;
	struct kmag_link *link;
	u32 node = KMAG_ROOT;
	unsigned long flags;

	preempt_disable_notrace();
	context = kmag_context_now();
	if (!raw_cpu_read(kmag_active_table[context]) || !kmag_key_fits(target))
		goto out;
	link = kmag_count_known_handoff(kmag_call_of(target, site, sp, context));
	if (link) {
		node = link->parent;
	} else {
		raw_local_irq_save(flags);
		node = kmag_handoff_slowpath(kind, target, site, sp);
		raw_local_irq_restore(flags);
	}
out:
	preempt_enable_notrace();
	return node;
}
