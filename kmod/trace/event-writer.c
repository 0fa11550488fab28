// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes the events of a trace into the ring.
 *
 * Interrupts are off during a write, so only two things can interrupt it: the traced functions
 * that the writer itself calls, which are ignored, and NMIs, whose events are counted as lost.
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "count/irq-context.h"
#include "count/livepatch.h"
#include "trace/event-writer.h"

static_assert(TASK_COMM_LEN == 2 * sizeof(u64));

enum kmag_write_result { KMAG_WRITE_DONE, KMAG_WRITE_IGNORED, KMAG_WRITE_LOST };

/* What is known of an event before it is written. */
struct kmag_event_desc {
	const struct kmag_point *point;
	enum kmag_event_type type;
	enum kmag_context context;
	struct kmag_fetch_ctx fetch_ctx;
	u64 call;
};

/*
 * Entries and hits do not name their task, so write a task event whenever the task or its name
 * has changed. Returns false if the ring is full.
 */
static bool kmag_announce_task(struct kmag_ring *ring, struct kmag_writer *writer)
{
	const size_t size = sizeof(struct kmag_event) + TASK_COMM_LEN;
	const u64 *comm = (const u64 *)current->comm, *known = (const u64 *)writer->comm;
	struct kmag_event *event;

	if (likely(writer->has_task && writer->pid == current->pid && comm[0] == known[0] &&
		   comm[1] == known[1]))
		return true;
	event = kmag_ring_reserve(ring, size);
	if (!event)
		return false;
	writer->has_task = true;
	writer->pid = current->pid;
	memcpy(writer->comm, current->comm, TASK_COMM_LEN);
	*event = (struct kmag_event){ .size = size,
				      .type = KMAG_EVENT_TASK,
				      .id = writer->pid,
				      .ns = ktime_get_mono_fast_ns(),
				      .call = raw_smp_processor_id() };
	memcpy(event->words, writer->comm, TASK_COMM_LEN);
	kmag_ring_commit(ring, size);
	return true;
}

static __always_inline enum kmag_write_result kmag_put_event(struct kmag_writer *writer,
							     struct kmag_event_desc *desc)
{
	const struct kmag_point *point = desc->point;
	bool is_return = desc->type == KMAG_EVENT_RETURN;
	const struct kmag_fetch *fetch = is_return ? &point->exit : &point->entry;
	struct kmag_ring *ring = &point->tracer->ring;
	struct kmag_event *event;
	u64 *out, *values;

	if (!is_return && point->condition.nr_ops &&
	    !kmag_fetch_holds(&point->condition, &desc->fetch_ctx))
		return KMAG_WRITE_IGNORED;
	if (!is_return && !kmag_announce_task(ring, writer))
		return KMAG_WRITE_LOST;
	event = kmag_ring_reserve(ring, sizeof(*event) + 2 * sizeof(u64) + fetch->max_bytes);
	if (!event)
		return KMAG_WRITE_LOST;

	out = event->words;
	if (!is_return)
		desc->call = writer->nr_calls++ * KMAG_CPUS_MAX + raw_smp_processor_id();
	if (desc->type == KMAG_EVENT_ENTRY) {
		*out++ = kmag_return_address(desc->fetch_ctx.regs);
		*out++ = kernel_stack_pointer(desc->fetch_ctx.regs);
	}
	/*
	 * Read the clock on the side nearer to the function, to keep the fetch out of its
	 * duration.
	 */
	if (is_return)
		event->ns = ktime_get_mono_fast_ns();
	values = out;
	out = kmag_fetch_run(fetch, &desc->fetch_ctx, values, &event->faults);
	kmag_watch_add(point->tracer->watch, values, out);
	if (!is_return)
		event->ns = ktime_get_mono_fast_ns();

	event->size = (void *)out - (void *)event;
	event->type = desc->type;
	event->context = desc->context;
	event->id = point->id;
	event->call = desc->call;
	kmag_ring_commit(ring, event->size);
	return KMAG_WRITE_DONE;
}

static __always_inline enum kmag_write_result kmag_write(struct kmag_event_desc *desc)
{
	struct kmag_writer *writer = raw_cpu_ptr(desc->point->tracer->writers);
	unsigned int level = 1 + nmi_count(), busy = READ_ONCE(writer->busy);
	enum kmag_write_result result;
	unsigned long flags;

	if (unlikely(busy))
		return busy == level ? KMAG_WRITE_IGNORED : KMAG_WRITE_LOST;
	desc->fetch_ctx.in_task = desc->context == KMAG_TASK;

	/*
	 * Not raw_local_irq_save(): if a fetch faults, lockdep would believe that interrupts
	 * stay off.
	 */
	local_irq_save(flags);
	WRITE_ONCE(writer->busy, level);
	barrier();
	result = kmag_put_event(writer, desc);
	barrier();
	WRITE_ONCE(writer->busy, 0);
	local_irq_restore(flags);
	return result;
}

static __always_inline bool kmag_is_irq_point(const struct kmag_point *point)
{
	return point->irq_role == KMAG_IRQ_FUNCTION ||
	       (point->irq_role == KMAG_IRQ_RESCHED_CHECK && kmag_irq_is_returning());
}

/*
 * Write an entry or a hit if this context has an active table, which means that it is in the
 * scope. A lost event counts as a dropped call in that table.
 */
static __always_inline bool kmag_write_in_scope(struct kmag_event_desc *desc)
{
	enum kmag_write_result result;
	struct kmag_table *table;

	if (unlikely(kmag_is_irq_point(desc->point)) && desc->context != KMAG_NMI)
		desc->context = KMAG_HARDIRQ;
	table = kmag_table_for_call(0, &desc->context);
	if (!table || READ_ONCE(desc->point->state) != KMAG_POINT_ATTACHED ||
	    READ_ONCE(desc->point->tracer->paused))
		return false;
	result = kmag_write(desc);
	if (unlikely(result == KMAG_WRITE_LOST))
		atomic64_inc(&table->dropped);
	return result == KMAG_WRITE_DONE;
}

/* Write the entry of a call, and fill in @call. Returns whether to hook its return. */
bool kmag_event_entry(const struct kmag_point *point, struct pt_regs *regs,
		      struct kmag_pending_call *call)
{
	struct kmag_event_desc desc = { point,
					KMAG_EVENT_ENTRY,
					kmag_context_now(),
					{ .regs = regs, .memories = call->memories } };

	if (unlikely(kmag_returns_are_unsafe())) {
		local64_inc(&raw_cpu_ptr(point->tracer->writers)->declined);
		return false;
	}
	if (!kmag_counted_callee(point->function, kmag_return_address(regs)))
		return false;
	*call = (struct kmag_pending_call){ point };
	if (!kmag_write_in_scope(&desc))
		return false;
	call->id = desc.call;
	return true;
}

/* Write a return without checking the scope: the task may have changed CPU or cgroup. */
void kmag_event_return(struct kmag_pending_call *call, struct pt_regs *regs)
{
	struct kmag_tracer *tracer = call->point->tracer;
	struct kmag_event_desc desc = { call->point,
					KMAG_EVENT_RETURN,
					kmag_context_now(),
					{ .regs = regs, .memories = call->memories },
					call->id };

	if (READ_ONCE(tracer->stopwatch->running) && kmag_write(&desc) != KMAG_WRITE_DONE)
		local64_inc(&raw_cpu_ptr(tracer->writers)->lost_returns);
}

/* The context of the code that hit a breakpoint, whose handler may itself count as an NMI. */
static enum kmag_context kmag_context_of_trap(void)
{
	unsigned int count = preempt_count() - KMAG_TRAP_COUNT;

	if (count & NMI_MASK)
		return KMAG_NMI;
	if (count & HARDIRQ_MASK)
		return KMAG_HARDIRQ;
	return in_serving_softirq() ? KMAG_SOFTIRQ : KMAG_TASK;
}

void kmag_event_hit(const struct kmag_point *point, struct pt_regs *regs)
{
	const struct kprobe *probe = &point->probe.kp;
	u64 memories[KMAG_MEMORIES] = {};
	struct kmag_event_desc desc = {
		point,
		KMAG_EVENT_HIT,
		probe->flags & KPROBE_FLAG_FTRACE ? kmag_context_now() : kmag_context_of_trap(),
		{ .regs = regs,
		  .ip = (unsigned long)probe->addr,
		  .function = { point->function, point->size },
		  .memories = memories },
	};

	kmag_write_in_scope(&desc);
}

static void kmag_put_slab_event(struct kmag_tracer *tracer, enum kmag_event_type type,
				unsigned long addr, size_t size)
{
	const size_t event_size = sizeof(struct kmag_event) + 2 * sizeof(u64);
	struct kmag_event *event;

	if (!kmag_watch_take(tracer->watch, addr, size))
		return;
	event = kmag_ring_reserve(&tracer->ring, event_size);
	if (!event) {
		/* Report the address when it is next allocated, if there is room by then. */
		__kmag_watch_add(tracer->watch, addr);
		return;
	}
	*event = (struct kmag_event){ .size = event_size,
				      .type = type,
				      .ns = ktime_get_mono_fast_ns() };
	event->words[0] = addr;
	event->words[1] = size;
	kmag_ring_commit(&tracer->ring, event_size);
}

/* Report a slab's @object if the trace has captured a pointer into it. Give @cache or @size. */
void kmag_event_slab(struct kmag_tracer *tracer, enum kmag_event_type type, const void *object,
		     struct kmem_cache *cache, size_t size)
{
	struct kmag_writer *writer;
	unsigned long flags;

	if (ZERO_OR_NULL_PTR(object) || !READ_ONCE(tracer->stopwatch->running))
		return;
	local_irq_save(flags);
	writer = this_cpu_ptr(tracer->writers);
	if (!READ_ONCE(writer->busy)) {
		/* kmem_cache_size() may be traced, so it too is called as a part of the write. */
		WRITE_ONCE(writer->busy, 1 + nmi_count());
		barrier();
		kmag_put_slab_event(tracer, type, (unsigned long)object,
				    cache ? kmem_cache_size(cache) : size);
		barrier();
		WRITE_ONCE(writer->busy, 0);
	}
	local_irq_restore(flags);
}
