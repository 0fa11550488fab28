// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts a call that the fast paths have left, and counts hand-offs.
 *
 * The parent of a call is the newest live frame of the shadow stack. A frame is dead if it lies
 * below the stack pointer, or if its return address has been overwritten. Any other frame is
 * taken as the parent if the tree has a link for this call with the same gap. Only if there is
 * no such link does the unwinder run, and the link that it adds serves later calls.
 *
 * Interrupts are off throughout. Only the functions named *_muted() call traceable functions.
 */
#include <linux/hash.h>

#include "base/key.h"
#include "chains/chain-lookup.h"
#include "chains/chain-slowpath.h"
#include "chains/fastpath-cache.h"
#include "chains/queue-functions.h"
#include "chains/unwind-insert.h"
#include "count/irq-context.h"
#include "count/livepatch.h"

/* The stack of a task that is being switched out may be freed before the cache is next reset. */
static bool kmag_stack_outlives_cache(struct kmag_chain_cpu *pcpu, const struct kmag_shadow *shadow)
{
	return !shadow->of_task || (pcpu->running && shadow == &pcpu->running->shadow);
}

/*
 * A number for the depth of NMIs, never 0. Depths differ when an NMI interrupts a breakpoint's
 * handler, which also counts as an NMI.
 */
static unsigned int kmag_nesting(void)
{
	return 1 + (preempt_count() & NMI_MASK);
}

/*
 * The recursion guard. It fails for the calls that the slow path itself makes, and for those of
 * an NMI that interrupts the slow path in a breakpoint's handler.
 */
static bool kmag_claim_level(struct kmag_level *level)
{
	if (level->busy)
		return false;
	level->busy = kmag_nesting();
	barrier();
	return true;
}

static void kmag_release_level(struct kmag_level *level)
{
	barrier();
	level->busy = 0;
}

/*
 * The fast paths have no recursion guard, and would count the unwinder's calls. NMI context is
 * not muted, since a real NMI may interrupt a breakpoint's handler; it gets no cached shadow
 * instead.
 */
static noinline void kmag_unwind_muted(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	enum kmag_context context = kmag_context_now();
	struct kmag_table *table = context != KMAG_NMI ? kmag_mute(context) : NULL;
	u64 nr_due = kmag_nr_due_samples(&pcpu->due);

	kmag_unwind_insert(pcpu, call);
	kmag_note_unwinding(&pcpu->due, nr_due);
	if (context != KMAG_NMI)
		kmag_unmute(context, table);
}

/* Find the shadow, the parent frame and the link of @call, with the unwinder if need be. */
static void kmag_locate_call(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	enum kmag_context context = kmag_key_context(call->key);

	call->shadow = kmag_find_shadow(pcpu, call->sp);
	if (call->shadow && !call->shadow->fresh)
		kmag_chain_lookup(pcpu, call);
	/* Do not unwind if the tree or the shadow is full: it would happen again on every call. */
	if (!call->frame || (!call->link && !kmag_tree_is_full(&pcpu->chains->tree) &&
			     !kmag_shadow_ends_at(call->shadow, call->frame)))
		kmag_unwind_muted(pcpu, call);
	if (call->shadow && context != KMAG_NMI && kmag_stack_outlives_cache(pcpu, call->shadow))
		kmag_fastpath_set_shadow(context, call->shadow);
}

static u32 kmag_node_of(struct kmag_chain_cpu *pcpu, const struct kmag_call *call)
{
	u32 parent = call->frame ? call->frame->node : KMAG_ROOT;

	if (call->link)
		return call->link->node;
	if (!pcpu->chains->under || kmag_node_is_inside(parent))
		return KMAG_LOST;
	local64_inc(&pcpu->missed);
	return kmag_outside_of(parent);
}

static void kmag_note_depth(const struct kmag_call *call)
{
	u16 depth = call->shadow->of_task ? call->shadow->top - call->sp : KMAG_OFF_TASK_STACK;
	u16 old = READ_ONCE(call->link->stack);

	while (depth > old && !try_cmpxchg(&call->link->stack, &old, depth))
		;
}

static void kmag_count_handoff(struct kmag_chain_cpu *pcpu, const struct kmag_link *link)
{
	if (!link)
		local64_inc(&pcpu->missed);
	else
		local64_inc(&pcpu->counts[link->node]);
}

/* Count the hand-off that the @arguments of @call give, as a leaf beneath the call's node. */
static void kmag_count_queued_work(struct kmag_chain_cpu *pcpu, const struct kmag_call *call,
				   const unsigned long *arguments)
{
	unsigned long callee = kmag_key_callee(call->key);
	struct kmag_link wanted = { .parent = call->link->node, .flags = KMAG_LINK_HANDOFF };
	unsigned long target = kmag_queued_by(callee, arguments, &wanted.kind);

	if (!kmag_key_fits(target))
		return;
	wanted.key = kmag_key(callee + KMAG_INSN_ALIGN, target, kmag_key_context(call->key));
	kmag_count_handoff(pcpu, kmag_tree_add(&pcpu->chains->tree, &wanted, false));
}

/* sched_switch fires early, so the last calls of a task come after the ring has its successor. */
static bool kmag_is_in_tail(const struct kmag_chain_cpu *pcpu, const struct kmag_call *call)
{
	return pcpu->previous && call->shadow == &pcpu->previous->shadow;
}

static void kmag_keep_call(struct kmag_chain_cpu *pcpu, const struct kmag_call *call, u32 node)
{
	struct kmag_watch *watch = pcpu->chains->watch;

	if (!kmag_is_in_tail(pcpu, call) || pcpu->ring->tail == KMAG_TAIL_PASSED_ON)
		kmag_ring_add(pcpu->ring, node);
	else if (pcpu->ring->tail == KMAG_TAIL_KEPT)
		kmag_ring_add(pcpu->ring, kmag_entry_what(KMAG_ENTRY_TAIL, node));
	if (READ_ONCE(call->link->flags) & KMAG_LINK_WATCHED)
		watch->notify(watch, node, "");
}

/* A symbol is slow to look up, so the callees that do not match are remembered. */
static noinline bool kmag_is_watched_muted(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	unsigned long callee = kmag_key_callee(call->key);
	unsigned long *unwatched = &pcpu->unwatched[hash_long(callee, KMAG_UNWATCHED_BITS)];
	enum kmag_context context = kmag_context_now();
	struct kmag_table *table;
	bool is_watched;

	if (READ_ONCE(*unwatched) == callee || context == KMAG_NMI || !kmag_may_unwind())
		return false;
	table = kmag_mute(context);
	is_watched = kmag_unwind_is_watched(pcpu, call);
	kmag_unmute(context, table);
	if (!is_watched)
		WRITE_ONCE(*unwatched, callee);
	return is_watched;
}

/* The innermost node that @call lies beneath, or KMAG_ROOT. */
static u32 kmag_chained_ancestor(const struct kmag_call *call)
{
	const struct kmag_frame *frame = call->frame;

	while (frame && frame->node == KMAG_LOST)
		frame--;
	return frame && frame->node >= KMAG_FIRST_NODE ? frame->node : KMAG_ROOT;
}

/* One mark in the ring stands for a run of unchained calls. A full tree must not hide a watched one. */
static void kmag_keep_unchained(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	struct kmag_watch *watch = pcpu->chains->watch;
	u32 node = kmag_chained_ancestor(call);
	u32 mark = kmag_entry_what(KMAG_STEP_UNCHAINED, node);

	if (kmag_ring_newest(pcpu->ring) != mark && !kmag_is_in_tail(pcpu, call))
		kmag_ring_add(pcpu->ring, mark);
	if (watch && kmag_is_watched_muted(pcpu, call))
		watch->notify(watch, node, kmag_level_of(pcpu)->stack.symbol);
}

static void kmag_count_call(struct kmag_chain_cpu *pcpu, struct kmag_call *call,
			    struct kmag_table *table, const unsigned long *arguments)
{
	bool too_deep = call->frame && kmag_shadow_ends_at(call->shadow, call->frame);
	u32 node = kmag_node_of(pcpu, call);

	if (call->frame && !too_deep)
		kmag_shadow_push(call->shadow, call->frame, call->sp, call->site, node);
	if (call->link)
		kmag_note_depth(call);
	if (kmag_node_is_outside(node))
		return;

	if (node == KMAG_LOST) {
		/* The rare call on a stack that cannot be unwound is reported as too deep. */
		bool full = !too_deep && kmag_tree_is_full(&pcpu->chains->tree);

		kmag_table_add(table, call->key, 1);
		local64_inc(&pcpu->unchained[full ? KMAG_UNCHAINED_FULL : KMAG_UNCHAINED_DEEP]);
		if (pcpu->ring)
			kmag_keep_unchained(pcpu, call);
		return;
	}
	local64_inc(&pcpu->counts[node]);
	if (pcpu->ring)
		kmag_keep_call(pcpu, call, node);
	if (call->irqs_off && !READ_ONCE(pcpu->chains->tree.links[node].irqs_off))
		WRITE_ONCE(pcpu->chains->tree.links[node].irqs_off, true);
	if (READ_ONCE(call->link->flags) & KMAG_LINK_QUEUES)
		kmag_count_queued_work(pcpu, call, arguments);
	kmag_check(node, call->site);
}

/*
 * Count a call of the hook at @ip, whose return address @site has the slot @sp.
 * @arguments are its first two, and @irqs_off says whether interrupts were off when it was made.
 */
void kmag_chain_slowpath(unsigned long ip, unsigned long site, unsigned long sp,
			 const unsigned long *arguments, bool irqs_off)
{
	struct kmag_chain_cpu *pcpu = raw_cpu_read(kmag_this_chain_cpu);
	struct kmag_level *level = kmag_level_of(pcpu);
	unsigned long callee = kmag_counted_callee(ip, site);
	struct kmag_call call = { .site = site, .sp = sp, .irqs_off = irqs_off };
	enum kmag_context context = kmag_context_now();
	struct kmag_table *table;

	if (!callee || level->busy == kmag_nesting())
		return;
	table = kmag_table_for_call(ip, &context);
	if (!table)
		return;
	call.key = kmag_any_key(site, callee, context);
	if (kmag_claim_level(level))
		kmag_locate_call(pcpu, &call);
	kmag_count_call(pcpu, &call, table, arguments);
	if (level->busy == kmag_nesting())
		kmag_release_level(level);
}

/* See kmag_chain_handoff(). */
u32 kmag_handoff_slowpath(enum kmag_handoff kind, unsigned long target, unsigned long site,
			  unsigned long sp)
{
	struct kmag_chain_cpu *pcpu = raw_cpu_read(kmag_this_chain_cpu);
	struct kmag_call call = { .site = site, .sp = sp, .flags = KMAG_LINK_HANDOFF, .kind = kind };
	enum kmag_context context = kmag_context_now();

	if (!kmag_table_for_call(0, &context) || !kmag_claim_level(kmag_level_of(pcpu)))
		return KMAG_ROOT;
	call.key = kmag_any_key(site, target, context);
	kmag_locate_call(pcpu, &call);
	/* Drop the frames that the unwinder has proved dead, or the task may seem to sleep in one. */
	if (call.frame)
		WRITE_ONCE(call.shadow->newest, call.frame);
	kmag_count_handoff(pcpu, call.link);
	kmag_release_level(kmag_level_of(pcpu));
	return call.link ? call.link->parent : KMAG_ROOT;
}
