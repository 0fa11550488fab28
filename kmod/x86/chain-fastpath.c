// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast path for chains on x86-64. It takes the calls that have a link already and need only
 * be counted. Every instruction here shows in "make bench".
 */
#include <linux/irqflags.h>

#include "base/key.h"
#include "chains/chain-callback.h"
#include "chains/chain-lookup.h"
#include "chains/fastpath-cache.h"
#include "count/active-table.h"
#include "x86/trampoline.h"

/*
 * Each kmag_finish_*() restores interrupts itself, so that kmag_chain_fastpath() can end with a
 * jump to it, and has few registers to save.
 */
static noinline void kmag_finish_slow(const struct kmag_trampoline_regs *regs, unsigned long flags)
{
	kmag_chain_slowpath(kmag_trampoline_ip(regs), regs->site, (unsigned long)&regs->site,
			    regs->arguments);
	raw_local_irq_restore(flags);
}

static noinline void kmag_finish_pair(u64 key, unsigned long flags)
{
	kmag_table_count_slow(raw_cpu_read(kmag_active_table[kmag_key_context(key)]), key);
	raw_local_irq_restore(flags);
}

/*
 * Does @call need nothing but counting? Its link must have no flags but @harmless ones, and no
 * new greatest depth of stack, and the shadow must have room.
 */
static __always_inline bool kmag_needs_only_count(const struct kmag_call *call, u8 harmless)
{
	return data_race(!(call->link->flags & ~harmless) &&
			 (u16)(call->shadow->top - call->sp) <= call->link->stack) &&
	       !kmag_shadow_ends_at(call->shadow, call->frame);
}

static __always_inline void kmag_finish_count(const struct kmag_call *call,
					      struct kmag_table *table, unsigned long flags)
{
	u32 node = call->link->node;

	kmag_shadow_push(call->shadow, call->frame, call->sp, call->site, node);
	local64_inc(raw_cpu_read(kmag_fastpath.counts) + node);
	kmag_check(node, call->site);
	if (likely(kmag_table_count_fast(table, call->key)))
		raw_local_irq_restore(flags);
	else
		kmag_finish_pair(call->key, flags);
}

static __always_inline struct kmag_call kmag_call_of(const struct kmag_trampoline_regs *regs,
						     u64 key, enum kmag_context context)
{
	return (struct kmag_call){ .key = key,
				   .site = regs->site,
				   .sp = (unsigned long)&regs->site,
				   .shadow = raw_cpu_read(kmag_fastpath.recent[context]) };
}

/*
 * The full look-up, which one call in ten needs: a root, a call beneath a dead frame, or one
 * whose link is not the first in its bucket.
 */
static noinline void kmag_finish_search(const struct kmag_trampoline_regs *regs,
					unsigned long flags, u64 key)
{
	enum kmag_context context = kmag_key_context(key);
	struct kmag_call call = kmag_call_of(regs, key, context);

	if (kmag_shadow_covers(call.shadow, call.sp))
		kmag_chain_lookup(raw_cpu_read(kmag_this_chain_cpu), &call);
	if (call.link && kmag_needs_only_count(&call, KMAG_LINK_SYSCALL | KMAG_LINK_INTERRUPT))
		kmag_finish_count(&call, raw_cpu_read(kmag_active_table[context]), flags);
	else
		kmag_finish_slow(regs, flags);
}

/*
 * Try the common case: the newest frame is the parent, and the link is the first in its bucket.
 * If the call is on another stack than the shadow's, or the frame is the root, no gap matches.
 */
static __always_inline bool kmag_lookup_first(struct kmag_call *call)
{
	struct kmag_frame *frame = kmag_shadow_above(call->shadow, call->sp);
	struct kmag_buckets buckets = { raw_cpu_read(kmag_fastpath.buckets.heads),
					raw_cpu_read(kmag_fastpath.buckets.mask) };
	struct kmag_link *link = READ_ONCE(*kmag_bucket_of(&buckets, call->key, frame->node));

	call->frame = frame;
	call->link = link;
	return link->key == call->key && link->parent == frame->node &&
	       call->sp + link->gap == frame->slot &&
	       kmag_frame_has_site(frame, kmag_slot_peek(frame->slot, call->sp));
}

static __always_inline void kmag_finish_fast(enum kmag_context context,
					     const struct kmag_trampoline_regs *regs,
					     struct kmag_table *table, unsigned long flags)
{
	u64 key = kmag_key(regs->site, kmag_trampoline_ip(regs), context);
	struct kmag_call call = kmag_call_of(regs, key, context);

	if (likely(kmag_lookup_first(&call) && kmag_needs_only_count(&call, 0)))
		kmag_finish_count(&call, table, flags);
	else
		kmag_finish_search(regs, flags, key);
}

static __always_inline void kmag_fastpath_in(enum kmag_context context,
					     const struct kmag_trampoline_regs *regs)
{
	struct kmag_table *table;
	unsigned long flags;

	raw_local_irq_save(flags);
	table = raw_cpu_read(kmag_active_table[context]);
	if (likely(table))
		kmag_finish_fast(context, regs, table, flags);
	else
		raw_local_irq_restore(flags);
}

static noinline void kmag_fastpath_interrupt(const struct kmag_trampoline_regs *regs)
{
	kmag_fastpath_in(kmag_context_now(), regs);
}

static noinline void kmag_fastpath_softirq(const struct kmag_trampoline_regs *regs)
{
	if (unlikely(in_nmi() | in_hardirq()))
		kmag_fastpath_interrupt(regs);
	else
		kmag_fastpath_in(KMAG_SOFTIRQ, regs);
}

/*
 * The entry from kmag_chain_trampoline. Tasks and softirqs, the busy contexts, each have an
 * inlined copy in which the table pointer and key bits are constants.
 */
void kmag_chain_fastpath(const struct kmag_trampoline_regs *regs)
{
	if (likely(in_task()))
		kmag_fastpath_in(KMAG_TASK, regs);
	else
		kmag_fastpath_softirq(regs);
}
