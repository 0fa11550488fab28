// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast path of walk.c, for calls whose chain is known and that need only be
 * counted. Every instruction here shows in "make bench".
 */
#include <linux/irqflags.h>

#include "base/key.h"
#include "chains/chain-lookup.h"
#include "count/callback.h"
#include "x86/chain-fastpath.h"
#include "x86/trampoline.h"

/* What the fast path needs of the walker, where it takes no register to reach. */
struct kmag_shortcuts {
	struct kmag_shadow *recent[KMAG_NR_CONTEXTS]; /* never NULL */
	struct kmag_buckets buckets;
	local64_t *counts;
};

static DEFINE_PER_CPU(struct kmag_shortcuts, kmag_near);

/* Has no frame, and so sends a call to the slow path. */
static struct kmag_shadow kmag_no_shadow = { .newest = kmag_no_shadow.frames,
					     .frames[0].slot = KMAG_NO_SLOT };

/* @cpu, which is this one or offline, has got other shadows or another walker. */
void kmag_quick_route(int cpu, struct kmag_walker *walker)
{
	struct kmag_shortcuts *near = per_cpu_ptr(&kmag_near, cpu);
	int i;

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		near->recent[i] = &kmag_no_shadow;
	near->buckets = walker->chains->tree.buckets;
	near->counts = walker->counts;
}

/* Try @shadow first for the next calls in @context. With NULL, all take the slow path. */
void kmag_quick_use(enum kmag_context context, struct kmag_shadow *shadow)
{
	this_cpu_ptr(&kmag_near)->recent[context] = shadow ?: &kmag_no_shadow;
}

/* Each kmag_finish_*() ends kmag_walk_entry(), which so can jump there and save few registers. */
static noinline void kmag_finish_slow(const struct kmag_entry *entry, unsigned long flags)
{
	kmag_walk_slow(kmag_entry_ip(entry), entry->site, (unsigned long)&entry->site,
		       entry->arguments);
	raw_local_irq_restore(flags);
}

static noinline void kmag_finish_pair(u64 key, unsigned long flags)
{
	kmag_table_count_slow(raw_cpu_read(kmag_route[kmag_key_context(key)]), key);
	raw_local_irq_restore(flags);
}

/* Is there nothing to do for this call but to count it? @harmless are flags of steps. */
static __always_inline bool kmag_is_routine(const struct kmag_call *call, u8 harmless)
{
	return data_race(!(call->step->flags & ~harmless) &&
			 (u16)(call->shadow->top - call->sp) <= call->step->stack) &&
	       !kmag_shadow_ends_at(call->shadow, call->frame);
}

static __always_inline void kmag_finish_routine(const struct kmag_call *call,
						struct kmag_table *table, unsigned long flags)
{
	u32 node = call->step->node;

	kmag_shadow_push(call->shadow, call->frame, call->sp, call->site, node);
	local64_inc(raw_cpu_read(kmag_near.counts) + node);
	kmag_check(node, call->site);
	if (likely(kmag_table_count_fast(table, call->key)))
		raw_local_irq_restore(flags);
	else
		kmag_finish_pair(call->key, flags);
}

static __always_inline struct kmag_call kmag_call_of(const struct kmag_entry *entry, u64 key,
						     enum kmag_context context)
{
	return (struct kmag_call){ .key = key,
				   .site = entry->site,
				   .sp = (unsigned long)&entry->site,
				   .shadow = raw_cpu_read(kmag_near.recent[context]) };
}

/* One call in ten: a root, one beneath a dead frame, or one further back in its bucket. */
static noinline void kmag_finish_search(const struct kmag_entry *entry, unsigned long flags,
					u64 key)
{
	enum kmag_context context = kmag_key_context(key);
	struct kmag_call call = kmag_call_of(entry, key, context);

	if (kmag_shadow_covers(call.shadow, call.sp))
		kmag_recall(raw_cpu_read(kmag_this_walker), &call);
	if (call.step && kmag_is_routine(&call, KMAG_STEP_SYSCALL | KMAG_STEP_INTERRUPT))
		kmag_finish_routine(&call, raw_cpu_read(kmag_route[context]), flags);
	else
		kmag_finish_slow(entry, flags);
}

/*
 * Is the newest frame the parent, with the step first in its bucket? On another
 * stack than the shadow's, and beneath the root, no step has the call's gap.
 */
static __always_inline bool kmag_guess(struct kmag_call *call)
{
	struct kmag_frame *frame = kmag_shadow_above(call->shadow, call->sp);
	struct kmag_buckets buckets = { raw_cpu_read(kmag_near.buckets.heads),
					raw_cpu_read(kmag_near.buckets.mask) };
	struct kmag_step *step = READ_ONCE(*kmag_bucket_of(&buckets, call->key, frame->node));

	call->frame = frame;
	call->step = step;
	return step->key == call->key && step->parent == frame->node &&
	       call->sp + step->gap == frame->slot &&
	       kmag_frame_has_site(frame, kmag_slot_peek(frame->slot, call->sp));
}

static __always_inline void kmag_finish_fast(enum kmag_context context,
					     const struct kmag_entry *entry,
					     struct kmag_table *table, unsigned long flags)
{
	u64 key = kmag_key(entry->site, kmag_entry_ip(entry), context);
	struct kmag_call call = kmag_call_of(entry, key, context);

	if (likely(kmag_guess(&call) && kmag_is_routine(&call, 0)))
		kmag_finish_routine(&call, table, flags);
	else
		kmag_finish_search(entry, flags, key);
}

static __always_inline void kmag_walk_in(enum kmag_context context, const struct kmag_entry *entry)
{
	struct kmag_table *table;
	unsigned long flags;

	raw_local_irq_save(flags);
	table = raw_cpu_read(kmag_route[context]);
	if (likely(table))
		kmag_finish_fast(context, entry, table, flags);
	else
		raw_local_irq_restore(flags);
}

static noinline void kmag_walk_interrupt(const struct kmag_entry *entry)
{
	kmag_walk_in(kmag_context_now(), entry);
}

static noinline void kmag_walk_softirq(const struct kmag_entry *entry)
{
	if (unlikely(in_nmi() | in_hardirq()))
		kmag_walk_interrupt(entry);
	else
		kmag_walk_in(KMAG_SOFTIRQ, entry);
}

/* A copy for each of the busy contexts, in which its route and key bits are constants. */
void kmag_walk_entry(const struct kmag_entry *entry)
{
	if (likely(in_task()))
		kmag_walk_in(KMAG_TASK, entry);
	else
		kmag_walk_softirq(entry);
}
