// SPDX-License-Identifier: GPL-2.0-only
/*
 * A tree is kept if it was slow, or if its outermost call or its system call failed. But many good
 * system calls have a failure somewhere within. Of those with the same failures, only the first is
 * kept, and the rest are counted.
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <trace/events/sched.h>

#include "count/cpu-counts.h"
#include "trace/retention.h"

#define KMAG_POOL_BYTES_MAX SZ_64M
#define KMAG_REPEATS_BITS 12
#define KMAG_REPEATS_PROBES 8

/* The first tree with some failures, and the number of later ones. */
struct kmag_repeat {
	u64 failures; /* 0 while the slot is free; it never changes again */
	u64 call;
	atomic64_t nr;
};

struct kmag_retention {
	u64 slower_ns;
	bool keeps_failed;
	struct kmag_tracepoints switch_probe;
	bool is_flushing;
	unsigned int nr_flushed; /* trees and then repeats, by kmag_retention_flush() */
	struct kmag_repeat repeats[1 << KMAG_REPEATS_BITS];
};

static void kmag_publish_event(struct kmag_tracer *tracer, const struct kmag_event *event)
{
	const struct kmag_counts *counts = tracer->scope->counts;
	void *copy = kmag_event_ring_reserve(&tracer->ring, event->size);

	if (copy) {
		memcpy(copy, event, event->size);
		kmag_event_ring_commit(&tracer->ring, event->size);
	}
	if (event->type == KMAG_EVENT_FREE || event->type == KMAG_EVENT_REUSE)
		return;
	if (copy)
		kmag_watch_add(tracer->watch, event->words, (void *)event + event->size);
	else if (event->type == KMAG_EVENT_RETURN)
		local64_inc(&raw_cpu_ptr(tracer->writers)->lost_returns);
	else
		atomic64_inc(&counts->cpus[kmag_cpu_of_call(event->call)].table->dropped);
}

/* Copy the events that @tree has held back to the ring. */
static void kmag_publish_events(struct kmag_tracer *tracer, struct kmag_call_tree *tree)
{
	const struct kmag_event *event;
	struct kmag_block *block;
	size_t at;

	kmag_put_task(tracer, &tree->task, kmag_cpu_of_call(tree->call), tree->start_ns);
	for (block = tree->events.first; block; block = block->next) {
		for (at = 0; at < block->used; at += event->size) {
			event = (void *)block->events + at;
			kmag_publish_event(tracer, event);
		}
	}
	kmag_speculation_release(&tree->events, &tracer->blocks);
}

/* From now on, the events of @tree go to the ring. @state says whether they are sure to be wanted. */
void kmag_call_tree_publish(struct kmag_tracer *tracer, struct kmag_call_tree *tree,
			    enum kmag_call_tree_state state)
{
	if (kmag_is_speculative(tree)) {
		kmag_publish_events(tracer, tree);
		/* An exec has changed the name since the tree's start. */
		kmag_announce_current(tracer, raw_cpu_ptr(tracer->writers));
	}
	tree->state = max(tree->state, state);
}

/* Returns NULL if too many trees are in progress. */
struct kmag_call_tree *kmag_call_tree_begin(struct kmag_tracer *tracer, u64 call)
{
	struct kmag_call_tree *tree = kmag_call_tree_add(tracer->trees, kmag_context_of_call(call));

	if (!tree)
		return NULL;
	tree->call = call;
	tree->state = tracer->speculates ? KMAG_TREE_SPECULATIVE : KMAG_TREE_KEPT;
	tree->failures = 0;
	tree->task = kmag_current_name();
	tree->start_ns = ktime_get_mono_fast_ns();
	return tree;
}

/* Has an earlier tree had the failures of @tree? If so, count @tree with that one. */
static bool kmag_count_repeat(struct kmag_retention *retention, const struct kmag_call_tree *tree)
{
	unsigned int i, first = hash_64(tree->failures, KMAG_REPEATS_BITS);

	/* The tree of an interrupt's exit includes later interrupts, which the tools see apart. */
	if (kmag_context_of_call(tree->call) >= KMAG_HARDIRQ)
		return false;
	for (i = 0; i < KMAG_REPEATS_PROBES; i++) {
		struct kmag_repeat *slot =
			&retention->repeats[(first + i) % ARRAY_SIZE(retention->repeats)];
		u64 owner = READ_ONCE(slot->failures) ?:
							cmpxchg64(&slot->failures, 0, tree->failures);

		if (!owner) {
			slot->call = tree->call;
			break;
		}
		if (owner == tree->failures) {
			atomic64_inc(&slot->nr);
			return true;
		}
	}
	return false;
}

static bool kmag_is_wanted(struct kmag_retention *retention, const struct kmag_call_tree *tree,
			   u64 end_ns)
{
	if (retention->slower_ns && (s64)(end_ns - tree->start_ns) >= (s64)retention->slower_ns)
		return true;
	return tree->failures && !kmag_count_repeat(retention, tree);
}

/* @tree has lasted until @end_ns, and gets no more events. */
static void kmag_call_tree_settle(struct kmag_tracer *tracer, struct kmag_call_tree *tree,
				  u64 end_ns)
{
	struct kmag_event discard = { .type = KMAG_EVENT_DISCARD, .call = tree->call };

	if (tree->state == KMAG_TREE_KEPT)
		return;
	if (kmag_is_wanted(tracer->retention, tree, end_ns)) {
		if (kmag_is_speculative(tree))
			kmag_publish_events(tracer, tree);
	} else if (kmag_is_speculative(tree)) {
		kmag_speculation_release(&tree->events, &tracer->blocks);
	} else {
		kmag_put_record(tracer, &discard, 0, 0);
	}
}

static unsigned long kmag_errno_of(const struct kmag_point *point, struct pt_regs *regs)
{
	unsigned long result = regs_return_value(regs);

	if (point->result_bits == 32)
		result = (int)result;
	return point->result_bits && IS_ERR_VALUE(result) ? -result : 0;
}

/* The return event of @call has been written. @regs has the result and the return address. */
void kmag_call_tree_note_return(struct kmag_call_tree *tree, const struct kmag_point *point,
				u64 call, struct pt_regs *regs)
{
	struct kmag_tracer *tracer = point->tracer;
	unsigned long error = tracer->retention->keeps_failed ? kmag_errno_of(point, regs) : 0;

	if (error && (call == tree->call || point->flags & KMAG_POINT_IS_SYSCALL)) {
		kmag_call_tree_publish(tracer, tree, KMAG_TREE_KEPT);
	} else if (error > EPERM || (error && point->flags & KMAG_POINT_HAS_EPERM)) {
		u64 hash = (tree->failures + instruction_pointer(regs)) * GOLDEN_RATIO_64;

		hash = (ror64(hash, 32) + ((u64)point->id << 12 | error)) * GOLDEN_RATIO_64;
		tree->failures = ror64(hash, 32) | 1;
	}
	if (call != tree->call)
		return;
	kmag_call_tree_settle(tracer, tree, ktime_get_mono_fast_ns());
	kmag_call_tree_remove(tracer->trees, tree, current, kmag_context_of_call(call));
}

/* No return is seen after the stop, so for a tree in progress, time ends there. */
static u64 kmag_trace_time(const struct kmag_tracer *tracer)
{
	const struct kmag_stopwatch *watch = tracer->stopwatch;

	return READ_ONCE(watch->running) ? ktime_get_mono_fast_ns() :
					   watch->started_ns + READ_ONCE(watch->elapsed_ns);
}

/* The calls of an exit never return, and a new task may get the address of a dead one. */
static void kmag_on_switch(void *data, bool preempt, struct task_struct *task,
			   struct task_struct *next, unsigned int state)
{
	struct kmag_tracer *tracer = data;
	struct kmag_writer *writer;
	enum kmag_context context;
	unsigned long flags;

	writer = unlikely(state & TASK_DEAD) ? kmag_write_begin(tracer, &flags) : NULL;
	if (!writer)
		return;
	for (context = 0; context < KMAG_NR_CONTEXTS; context++) {
		struct kmag_call_tree *tree = kmag_call_tree_find(tracer->trees, task, context);

		if (!tree)
			continue;
		kmag_call_tree_settle(tracer, tree, kmag_trace_time(tracer));
		kmag_call_tree_remove(tracer->trees, tree, task, context);
	}
	kmag_write_end(writer, flags);
}

/* Let the reader see what the current task has done so far. */
void kmag_retention_spill_current(struct kmag_tracer *tracer)
{
	unsigned long flags;
	struct kmag_writer *writer = tracer->trees ? kmag_write_begin(tracer, &flags) : NULL;
	struct kmag_call_tree *tree;

	if (!writer)
		return;
	tree = kmag_call_tree_find(tracer->trees, current, KMAG_TASK);
	if (tree)
		kmag_call_tree_publish(tracer, tree, KMAG_TREE_SPILLED);
	kmag_write_end(writer, flags);
}

/* Write out tree number @i, or after the trees a repeat. */
static void kmag_flush_one(struct kmag_tracer *tracer, unsigned int i)
{
	struct kmag_retention *retention = tracer->retention;
	struct kmag_event head = { .type = KMAG_EVENT_REPEATS };
	const struct kmag_repeat *repeat;

	if (i < KMAG_PTRSET_SLOTS) {
		if (tracer->trees->at[i].state != KMAG_TREE_UNUSED)
			kmag_call_tree_settle(tracer, &tracer->trees->at[i],
					      kmag_trace_time(tracer));
		return;
	}
	repeat = &retention->repeats[i - KMAG_PTRSET_SLOTS];
	head.call = repeat->call;
	if (atomic64_read(&repeat->nr))
		kmag_put_record(tracer, &head, atomic64_read(&repeat->nr), 0);
}

/*
 * After the stop, write the trees that were still in progress, and the counts of repeats. Returns
 * -EAGAIN before each, so that the reader can make room for the next.
 */
int kmag_retention_flush(struct kmag_tracer *tracer)
{
	struct kmag_retention *retention = tracer->retention;
	bool needs_room = false;

	if (!tracer->speculates)
		return 0;
	if (!retention->is_flushing) {
		retention->is_flushing = true;
		kmag_tracepoints_detach(&retention->switch_probe);
		return -EAGAIN;
	}
	while (!needs_room &&
	       retention->nr_flushed < KMAG_PTRSET_SLOTS + ARRAY_SIZE(retention->repeats)) {
		unsigned long flags, head;
		struct kmag_writer *writer = kmag_write_begin(tracer, &flags);

		if (WARN_ON_ONCE(!writer))
			return -EBUSY;
		head = kmag_event_ring_head(&tracer->ring);
		kmag_flush_one(tracer, retention->nr_flushed++);
		needs_room = head != kmag_event_ring_head(&tracer->ring);
		kmag_write_end(writer, flags);
		cond_resched();
	}
	return needs_room ? -EAGAIN : 0;
}

static bool kmag_speculates(const struct kmag_trace_setup *setup)
{
	return setup->keeps_failed || setup->slower_ns;
}

static u64 kmag_pool_bytes(const struct kmag_trace_setup *setup)
{
	u64 ring = (u64)num_online_cpus() * setup->nr_chunks * KMAG_STREAM_CHUNK;

	return kmag_speculates(setup) ? min_t(u64, ring, KMAG_POOL_BYTES_MAX) : 0;
}

u64 kmag_retention_bytes(const struct kmag_trace_setup *setup)
{
	if (!setup->has_roots && !kmag_speculates(setup))
		return 0;
	return sizeof(struct kmag_retention) + sizeof(struct kmag_call_trees) +
	       kmag_pool_bytes(setup);
}

/* Does nothing for a tracer that keeps every call. After an error too, the caller destroys it. */
int kmag_retention_init(struct kmag_tracer *tracer, const struct kmag_trace_setup *setup)
{
	struct kmag_retention *retention;

	if (!kmag_retention_bytes(setup))
		return 0;
	tracer->has_roots = setup->has_roots;
	tracer->speculates = kmag_speculates(setup);
	tracer->trees = kmag_call_trees_create();
	retention = kvzalloc(sizeof(*retention), GFP_KERNEL);
	tracer->retention = retention;
	if (!tracer->trees || !retention)
		return -ENOMEM;
	if (tracer->speculates && kmag_block_pool_init(&tracer->blocks, kmag_pool_bytes(setup)))
		return -ENOMEM;
	retention->keeps_failed = setup->keeps_failed;
	retention->slower_ns = setup->slower_ns;
	return kmag_tracepoint_attach(&retention->switch_probe, sched_switch, kmag_on_switch,
				      tracer);
}

/* Call this before the ring is closed. */
void kmag_retention_detach(struct kmag_tracer *tracer)
{
	if (tracer->retention)
		kmag_tracepoints_detach(&tracer->retention->switch_probe);
}

void kmag_retention_destroy(struct kmag_tracer *tracer)
{
	kmag_block_pool_destroy(&tracer->blocks);
	kmag_call_trees_destroy(tracer->trees);
	kvfree(tracer->retention);
}
