// SPDX-License-Identifier: GPL-2.0-only
/*
 * The callback that counts each call under its whole chain, and as a pair.
 *
 * The parent of a call is the newest frame of the shadow stack that is alive. A
 * frame beneath the stack pointer is dead, and so is one whose return address has
 * been overwritten. Any other is believed if the tree has this call that many
 * bytes beneath it. Only if it has not is the unwinder asked, once.
 *
 * Interrupts are off throughout. Nothing here calls a hooked function, except
 * between kmag_begin_own_calls() and kmag_end_own_calls().
 */
#include <linux/irqflags.h>

#include "handoff.h"
#include "hook.h"
#include "key.h"
#include "walk.h"

DEFINE_PER_CPU(struct kmag_walker *, kmag_this_walker);

struct kmag_shadow kmag_no_shadow;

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
static void kmag_recall(struct kmag_walker *walker, struct kmag_call *call)
{
	const struct kmag_tree *tree = &walker->chains->tree;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, kmag_call_depth(call));
	u64 mark;

	for (; frame > shadow->frames; frame--) {
		if (!kmag_frame_is_intact(walker->chains, shadow, frame))
			continue;
		call->frame = frame;
		call->step = kmag_tree_find(tree, call->key, frame->node,
					    kmag_call_depth(call) - frame->depth);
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

/* Returns false for one of kmag's own calls. */
static bool kmag_locate_call(struct kmag_walker *walker, struct kmag_call *call)
{
	enum kmag_context context = kmag_key_context(call->key);
	unsigned int busy = kmag_level_of(walker)->busy;

	if (busy)
		return busy != kmag_nesting();

	call->shadow = kmag_find_shadow(walker, call->sp);
	if (call->shadow && !call->shadow->fresh)
		kmag_recall(walker, call);
	/* A call that can get no step would ask the unwinder every time. */
	if (!call->frame || (!call->step && !kmag_tree_is_full(&walker->chains->tree) &&
			     !kmag_shadow_ends_at(call->shadow, call->frame))) {
		kmag_begin_own_calls(walker, context);
		kmag_learn(walker, call);
		kmag_end_own_calls(walker);
	}
	if (call->shadow && !call->shadow->fresh)
		walker->recent[context] = call->shadow;
	return true;
}

static u32 kmag_node_of(struct kmag_walker *walker, const struct kmag_call *call)
{
	u32 parent = call->frame ? call->frame->node : KMAG_ROOT;

	if (call->step)
		return call->step->node;
	if (!walker->chains->under || parent > KMAG_OUTSIDE)
		return KMAG_LOST;
	local64_inc(&walker->missed);
	return KMAG_OUTSIDE;
}

static void kmag_note_depth(const struct kmag_call *call)
{
	u16 depth = call->shadow->of_task ? kmag_call_depth(call) : KMAG_OFF_TASK_STACK;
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
static void kmag_walk_arguments(struct kmag_walker *walker, const struct kmag_call *call,
				const struct ftrace_regs *regs)
{
	unsigned long callee = kmag_key_callee(call->key);
	struct kmag_step wanted = { .place = kmag_place_of(call->step->node, 0),
				    .flags = KMAG_STEP_HANDOFF };
	unsigned long target = kmag_queued_by(callee, regs, &wanted.kind);

	if (!kmag_key_fits(target))
		return;
	wanted.key = kmag_key(callee + 1, target, kmag_key_context(call->key));
	kmag_count_handoff(walker, kmag_tree_add(&walker->chains->tree, &wanted));
}

static noinline void kmag_walk_slow(unsigned long ip, unsigned long site, enum kmag_context context,
				    const struct ftrace_regs *regs, struct kmag_table *table)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_call call = { kmag_any_key(site, ip, context), site, kmag_regs(regs)->sp };
	bool too_deep;
	u32 node;

	if (!kmag_locate_call(walker, &call))
		return;
	too_deep = call.frame && kmag_shadow_ends_at(call.shadow, call.frame);
	node = kmag_node_of(walker, &call);
	if (call.frame && !too_deep)
		kmag_shadow_push(call.shadow, call.frame,
				 (struct kmag_frame){ kmag_call_depth(&call), node, site });
	if (node == KMAG_OUTSIDE)
		return;

	if (!kmag_table_count_fast(table, call.key))
		kmag_table_count_slow(table, call.key);
	if (node == KMAG_LOST) {
		bool full = !too_deep && kmag_tree_is_full(&walker->chains->tree);

		local64_inc(&walker->unchained[full ? KMAG_UNCHAINED_FULL : KMAG_UNCHAINED_DEEP]);
		return;
	}
	local64_inc(&walker->counts[node]);
	kmag_note_depth(&call);
	if (READ_ONCE(call.step->flags) & KMAG_STEP_QUEUES)
		kmag_walk_arguments(walker, &call, regs);
	kmag_check(walker, node, site);
}

/* Count a call that is first in both of its buckets, and is no root, as nearly all are. */
static __always_inline bool kmag_walk_fast(u64 key, unsigned long site, unsigned long sp,
					   enum kmag_context context, struct kmag_table *table)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_shadow *shadow = walker->recent[context];
	u32 depth = shadow->top - sp;
	const struct kmag_step *step;
	struct kmag_frame *frame;

	if (unlikely(!kmag_shadow_covers(shadow, sp)))
		return false;
	frame = kmag_shadow_above(shadow, depth);
	step = READ_ONCE(*kmag_tree_bucket(&walker->chains->tree, key, frame->node));
	/* A root's place has no gap, so past the first two tests the frame is a real one. */
	if (unlikely(step->key != key ||
		     step->place != kmag_place_of(frame->node, depth - frame->depth) ||
		     data_race(step->flags || depth > step->stack) ||
		     kmag_shadow_peek(shadow, frame) != frame->site ||
		     kmag_shadow_ends_at(shadow, frame) || !kmag_table_count_fast(table, key)))
		return false;

	kmag_shadow_push(shadow, frame, (struct kmag_frame){ depth, step->node, site });
	local64_inc(&walker->counts[step->node]);
	kmag_check(walker, step->node, site);
	return true;
}

static __always_inline void kmag_walk_in(enum kmag_context context, unsigned long ip,
					 unsigned long site, const struct ftrace_regs *regs)
{
	struct kmag_table *table = raw_cpu_read(kmag_route[context]);

	if (table &&
	    !kmag_walk_fast(kmag_key(site, ip, context), site, kmag_regs(regs)->sp, context, table))
		kmag_walk_slow(ip, site, context, regs, table);
}

void kmag_walk_call(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
		    struct ftrace_regs *regs)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	/* A copy in which the route and the key's bits are constants. */
	if (likely(in_task()))
		kmag_walk_in(KMAG_TASK, ip, site, regs);
	else
		kmag_walk_in(kmag_context_now(), ip, site, regs);
	raw_local_irq_restore(flags);
}

/* Count a hand-off like a call of @target from @site, but leave no frame. Interrupts are off. */
void kmag_walk_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
		       unsigned long sp)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	enum kmag_context context = kmag_context_now();
	struct kmag_call call = { kmag_any_key(site, target, context), site, sp, KMAG_STEP_HANDOFF,
				  kind };

	if (raw_cpu_read(kmag_route[context]) && kmag_key_fits(target) &&
	    kmag_locate_call(walker, &call))
		kmag_count_handoff(walker, call.step);
}

/* The running task goes to sleep, in the scheduler's call whose return address is at @sp. */
void kmag_walk_sleep(unsigned long sp)
{
	struct kmag_walker *walker = raw_cpu_read(kmag_this_walker);
	struct kmag_shadow *shadow = raw_cpu_read(kmag_route[KMAG_TASK]) ? walker->now : NULL;
	struct kmag_frame *frame;

	if (!shadow || !kmag_shadow_covers(shadow, sp))
		return;
	frame = kmag_shadow_above(shadow, shadow->top - sp);
	while (frame > shadow->frames && !kmag_frame_is_intact(walker->chains, shadow, frame))
		frame--;
	WRITE_ONCE(shadow->asleep_in, frame->node);
}
