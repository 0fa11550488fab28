// SPDX-License-Identifier: GPL-2.0-only
/*
 * The callback that counts each call under its whole chain, and as a pair.
 *
 * The parent of a call is the newest frame of the shadow stack that is alive. A
 * frame beneath the stack pointer is dead, and so is one whose return address has
 * been overwritten. Any other is believed if the tree has this call that many
 * bytes beneath it. Only if it has not is the unwinder asked, once.
 *
 * Interrupts are off throughout. Only kmag_learn() calls hooked functions.
 */
#include <linux/irqflags.h>

#include "handoff.h"
#include "hook.h"
#include "key.h"
#include "trampoline.h"
#include "walk.h"

DEFINE_PER_CPU(struct kmag_walker *, kmag_this_walker);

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
void kmag_walk_route(int cpu, struct kmag_walker *walker)
{
	struct kmag_shortcuts *near = per_cpu_ptr(&kmag_near, cpu);
	int i;

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		near->recent[i] = &kmag_no_shadow;
	near->buckets = walker->chains->tree.buckets;
	near->counts = walker->counts;
	per_cpu(kmag_this_walker, cpu) = walker;
}

static struct kmag_shadow *kmag_find_shadow(struct kmag_walker *walker, unsigned long sp)
{
	struct kmag_shadow *other = &kmag_level_of(walker)->shadow;

	if (!in_nmi() && walker->now && kmag_shadow_covers(walker->now, sp))
		return walker->now;
	if (!in_nmi() && walker->before && kmag_shadow_covers(walker->before, sp))
		return walker->before;
	return kmag_shadow_covers(other, sp) ? other : NULL;
}

/* Find the frame and the step without the unwinder. The frame is a guess if there is no step. */
static __always_inline void kmag_recall(struct kmag_walker *walker, struct kmag_call *call)
{
	const struct kmag_tree *tree = &walker->chains->tree;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, call->sp);
	u64 mark;

	for (; frame > shadow->frames; frame--) {
		if (!kmag_frame_is_intact(walker->chains, frame))
			continue;
		call->frame = frame;
		call->step = kmag_tree_find(tree, call->key, frame->node, frame->slot - call->sp);
		if (call->step)
			return;

		/* A system call starts at a random depth, beneath the frames of the last one. */
		call->step = kmag_tree_find(tree, call->key, KMAG_ROOT, 0);
		if (call->step && READ_ONCE(call->step->flags) & KMAG_STEP_SYSCALL)
			call->frame = shadow->frames;
		if (call->step &&
		    READ_ONCE(call->step->flags) & (KMAG_STEP_SYSCALL | KMAG_STEP_INTERRUPT))
			return;

		call->step = NULL;
		mark = kmag_stale_mark(call, frame);
		if (*kmag_stale_slot(walker, mark) != mark)
			return;
	}
	call->frame = frame;
	call->step = kmag_tree_find(tree, call->key, KMAG_ROOT, 0);
}

/* Never 0. An NMI can interrupt a breakpoint's handler, which counts as an NMI too. */
static unsigned int kmag_nesting(void)
{
	return 1 + (preempt_count() & NMI_MASK);
}

/* Fails for kmag's own calls, and for those of an NMI that interrupts a breakpoint's walk. */
static bool kmag_claim(struct kmag_level *level)
{
	if (level->busy)
		return false;
	level->busy = kmag_nesting();
	barrier();
	return true;
}

static void kmag_release(struct kmag_level *level)
{
	barrier();
	level->busy = 0;
}

static void kmag_locate_call(struct kmag_walker *walker, struct kmag_call *call)
{
	enum kmag_context context = kmag_key_context(call->key);

	call->shadow = kmag_find_shadow(walker, call->sp);
	if (call->shadow && !call->shadow->fresh)
		kmag_recall(walker, call);
	/* A call that can get no step would ask the unwinder every time. */
	if (!call->frame || (!call->step && !kmag_tree_is_full(&walker->chains->tree) &&
			     !kmag_shadow_ends_at(call->shadow, call->frame))) {
		/* Keep the unwinder's calls off the fast path, which would count them. */
		raw_cpu_write(kmag_near.recent[context], &kmag_no_shadow);
		kmag_learn(walker, call);
	}
	/* The fast path claims no level, so it is not for NMIs. */
	if (call->shadow && !call->shadow->fresh && context != KMAG_NMI)
		raw_cpu_write(kmag_near.recent[context], call->shadow);
}

static u32 kmag_node_of(struct kmag_walker *walker, const struct kmag_call *call)
{
	u32 parent = call->frame ? call->frame->node : KMAG_ROOT;

	if (call->step)
		return call->step->node;
	if (!walker->chains->under || kmag_node_is_inside(parent))
		return KMAG_LOST;
	local64_inc(&walker->missed);
	return KMAG_OUTSIDE;
}

static void kmag_note_depth(const struct kmag_call *call)
{
	u16 depth = call->shadow->of_task ? call->shadow->top - call->sp : KMAG_OFF_TASK_STACK;
	u16 old = READ_ONCE(call->step->stack);

	while (depth > old && !try_cmpxchg(&call->step->stack, &old, depth))
		;
}

static void kmag_count_handoff(struct kmag_walker *walker, const struct kmag_step *step)
{
	if (!step)
		local64_inc(&walker->missed);
	else
		local64_inc(&walker->counts[step->node]);
}

/* The arguments of the call of @node are a hand-off. */
static void kmag_walk_arguments(struct kmag_walker *walker, const struct kmag_call *call)
{
	unsigned long callee = kmag_key_callee(call->key);
	struct kmag_step wanted = { .parent = call->step->node, .flags = KMAG_STEP_HANDOFF };
	unsigned long target = kmag_queued_by(callee, call->arguments, &wanted.kind);

	if (!kmag_key_fits(target))
		return;
	wanted.key = kmag_key(callee + 1, target, kmag_key_context(call->key));
	kmag_count_handoff(walker, kmag_tree_add(&walker->chains->tree, &wanted));
}

static void kmag_count_call(struct kmag_walker *walker, struct kmag_call *call)
{
	struct kmag_table *table = raw_cpu_read(kmag_route[kmag_key_context(call->key)]);
	bool too_deep = call->frame && kmag_shadow_ends_at(call->shadow, call->frame);
	u32 node = kmag_node_of(walker, call);

	if (call->frame && !too_deep)
		kmag_shadow_push(call->shadow, call->frame, call->sp, call->site, node);
	if (node == KMAG_OUTSIDE)
		return;

	if (!kmag_table_count_fast(table, call->key))
		kmag_table_count_slow(table, call->key);
	if (node == KMAG_LOST) {
		/* The rare call on a stack that cannot be walked goes with the deep ones. */
		bool full = !too_deep && kmag_tree_is_full(&walker->chains->tree);

		local64_inc(&walker->unchained[full ? KMAG_UNCHAINED_FULL : KMAG_UNCHAINED_DEEP]);
		return;
	}
	local64_inc(&walker->counts[node]);
	kmag_note_depth(call);
	if (READ_ONCE(call->step->flags) & KMAG_STEP_QUEUES)
		kmag_walk_arguments(walker, call);
	kmag_check(node, call->site);
}

static void kmag_walk_slow(unsigned long ip, unsigned long site, unsigned long sp,
			   const unsigned long *arguments)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_level *level = kmag_level_of(walker);
	struct kmag_call call = { .key = kmag_any_key(site, ip, kmag_context_now()),
				  .site = site,
				  .sp = sp,
				  .arguments = arguments };

	if (kmag_claim(level))
		kmag_locate_call(walker, &call);
	else if (level->busy == kmag_nesting())
		return;
	kmag_count_call(walker, &call);
	if (level->busy == kmag_nesting())
		kmag_release(level);
}

/* For the functions that another tracer hooks too. */
void kmag_walk_call(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
		    struct ftrace_regs *regs)
{
	unsigned long flags, arguments[] = { kmag_regs(regs)->di, kmag_regs(regs)->si };

	raw_local_irq_save(flags);
	if (kmag_is_counting())
		kmag_walk_slow(ip, site, kmag_regs(regs)->sp, arguments);
	raw_local_irq_restore(flags);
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
	       kmag_frame_has_site(frame, kmag_frame_peek(frame));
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

/* Count a hand-off like a call of @target from @site, but leave no frame. Interrupts are off. */
void kmag_walk_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
		       unsigned long sp)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_call call = { .key = kmag_any_key(site, target, kmag_context_now()),
				  .site = site,
				  .sp = sp,
				  .flags = KMAG_STEP_HANDOFF,
				  .kind = kind };

	if (!kmag_is_counting() || !kmag_key_fits(target) || !kmag_claim(kmag_level_of(walker)))
		return;
	kmag_locate_call(walker, &call);
	kmag_count_handoff(walker, call.step);
	kmag_release(kmag_level_of(walker));
}

/* The running task goes to sleep, in the scheduler's call whose return address is at @sp. */
void kmag_walk_sleep(unsigned long sp)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_shadow *shadow = raw_cpu_read(kmag_route[KMAG_TASK]) ? walker->now : NULL;
	struct kmag_frame *frame;

	if (!shadow || !kmag_shadow_covers(shadow, sp))
		return;
	frame = kmag_shadow_above(shadow, sp);
	while (frame > shadow->frames && !kmag_frame_is_intact(walker->chains, frame))
		frame--;
	WRITE_ONCE(shadow->asleep_in, frame->node);
}
