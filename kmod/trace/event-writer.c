// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writing events. Interrupts are off meanwhile, so only two things can come between:
 * the hooked functions that the writer itself calls, which are nobody's business,
 * and NMIs, whose events are counted as lost.
 */
#include <linux/timekeeping.h>

#include "count/callback.h"
#include "count/livepatch.h"
#include "recording/recording.h"
#include "trace/event-writer.h"

static_assert(TASK_COMM_LEN == 2 * sizeof(u64));

enum kmag_fate { KMAG_FATE_WRITTEN, KMAG_FATE_IGNORED, KMAG_FATE_LOST };

/* An event, before it has a place in the ring. */
struct kmag_draft {
	const struct kmag_point *point;
	enum kmag_event_type type;
	enum kmag_context context;
	struct kmag_scene scene;
	u64 call;
};

/* Entries and hits carry no task, so say when it changes, or its name does. */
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

static __always_inline enum kmag_fate kmag_put_event(struct kmag_writer *writer,
						     struct kmag_draft *draft)
{
	const struct kmag_point *point = draft->point;
	bool is_return = draft->type == KMAG_EVENT_RETURN;
	const struct kmag_fetch *fetch = is_return ? &point->exit : &point->entry;
	struct kmag_ring *ring = &point->tracer->ring;
	struct kmag_event *event;
	u64 *out;

	if (!is_return && point->condition.nr_ops &&
	    !kmag_fetch_holds(&point->condition, &draft->scene))
		return KMAG_FATE_IGNORED;
	if (!is_return && !kmag_announce_task(ring, writer))
		return KMAG_FATE_LOST;
	event = kmag_ring_reserve(ring, sizeof(*event) + 2 * sizeof(u64) + fetch->most);
	if (!event)
		return KMAG_FATE_LOST;

	out = event->words;
	if (!is_return)
		draft->call = writer->nr_calls++ * KMAG_CPUS_MAX + raw_smp_processor_id();
	if (draft->type == KMAG_EVENT_ENTRY) {
		*out++ = kmag_return_address(draft->scene.regs);
		*out++ = kernel_stack_pointer(draft->scene.regs);
	}
	/* The clock is read nearest to the function, to keep our own time out of its. */
	if (is_return)
		event->ns = ktime_get_mono_fast_ns();
	out = kmag_fetch_run(fetch, &draft->scene, out, &event->faults);
	if (!is_return)
		event->ns = ktime_get_mono_fast_ns();

	event->size = (void *)out - (void *)event;
	event->type = draft->type;
	event->context = draft->context;
	event->id = point->id;
	event->call = draft->call;
	kmag_ring_commit(ring, event->size);
	return KMAG_FATE_WRITTEN;
}

static __always_inline enum kmag_fate kmag_write(struct kmag_draft *draft)
{
	struct kmag_writer *writer = raw_cpu_ptr(draft->point->tracer->writers);
	unsigned int level = 1 + nmi_count(), busy = READ_ONCE(writer->busy);
	enum kmag_fate fate;
	unsigned long flags;

	if (unlikely(busy))
		return busy == level ? KMAG_FATE_IGNORED : KMAG_FATE_LOST;
	draft->scene.in_task = draft->context == KMAG_TASK;

	/* Not raw: a fetch may fault, and lockdep would be left thinking that they stay off. */
	local_irq_save(flags);
	WRITE_ONCE(writer->busy, level);
	barrier();
	fate = kmag_put_event(writer, draft);
	barrier();
	WRITE_ONCE(writer->busy, 0);
	local_irq_restore(flags);
	return fate;
}

/* The scope says where calls are counted, and that is where dropped ones belong. */
static __always_inline bool kmag_write_in_scope(struct kmag_draft *draft)
{
	struct kmag_table *table = raw_cpu_read(kmag_route[draft->context]);
	enum kmag_fate fate;

	if (!table || READ_ONCE(draft->point->state) != KMAG_POINT_ATTACHED ||
	    READ_ONCE(draft->point->tracer->paused))
		return false;
	fate = kmag_write(draft);
	if (unlikely(fate == KMAG_FATE_LOST))
		local64_inc(&table->dropped);
	return fate == KMAG_FATE_WRITTEN;
}

/* Returns whether the return is wanted. */
bool kmag_event_entry(const struct kmag_point *point, struct pt_regs *regs,
		      struct kmag_pending *call)
{
	struct kmag_draft draft = { point,
				    KMAG_EVENT_ENTRY,
				    kmag_context_now(),
				    { .regs = regs, .memories = call->memories } };

	if (unlikely(kmag_returns_are_unsafe())) {
		local64_inc(&raw_cpu_ptr(point->tracer->writers)->declined);
		return false;
	}
	if (!kmag_counted_callee(point->function, kmag_return_address(regs)))
		return false;
	*call = (struct kmag_pending){ point };
	if (!kmag_write_in_scope(&draft))
		return false;
	call->id = draft.call;
	return true;
}

/* Whatever the scope says by now: the task may have moved to another CPU or cgroup. */
void kmag_event_return(struct kmag_pending *call, struct pt_regs *regs)
{
	struct kmag_tracer *tracer = call->point->tracer;
	struct kmag_draft draft = { call->point,
				    KMAG_EVENT_RETURN,
				    kmag_context_now(),
				    { .regs = regs, .memories = call->memories },
				    call->id };

	if (READ_ONCE(tracer->rec->counting) && kmag_write(&draft) != KMAG_FATE_WRITTEN)
		local64_inc(&raw_cpu_ptr(tracer->writers)->lost_returns);
}

/* The context of the code that ran into a breakpoint, which itself may count as an NMI. */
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
	struct kmag_draft draft = {
		point,
		KMAG_EVENT_HIT,
		probe->flags & KPROBE_FLAG_FTRACE ? kmag_context_now() : kmag_context_of_trap(),
		{ .regs = regs,
		  .ip = (unsigned long)probe->addr,
		  .function = { point->function, point->size },
		  .memories = memories },
	};

	kmag_write_in_scope(&draft);
}
