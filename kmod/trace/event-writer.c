// SPDX-License-Identifier: GPL-2.0-only
/* Writes the events of calls, hits and dropped packets, to the ring or to their tree. */
#include <linux/timekeeping.h>

#include "count/cpu-counts.h"
#include "count/irq-context.h"
#include "count/livepatch.h"
#include "trace/event-writer.h"
#include "trace/packet.h"
#include "trace/retention.h"

struct task_struct *kmag_muted_task __read_mostly;

enum kmag_write_result { KMAG_WRITE_DONE, KMAG_WRITE_IGNORED, KMAG_WRITE_LOST };

/* What is known of an event before it is written. */
struct kmag_event_desc {
	const struct kmag_point *point;
	enum kmag_event_type type;
	enum kmag_context context;
	struct kmag_fetch_ctx fetch_ctx;
	u64 call;
	struct kmag_call_tree *tree; /* that it belongs to, or NULL */
	unsigned long site; /* of a call, or of a drop */
	const struct sk_buff *skb;
	u32 reason;
};

static __always_inline struct kmag_event *kmag_reserve(struct kmag_tracer *tracer,
						       struct kmag_writer *writer,
						       struct kmag_event_desc *desc,
						       size_t max_bytes)
{
	if (kmag_is_speculative(desc->tree)) {
		void *room =
			kmag_speculation_reserve(&desc->tree->events, &tracer->blocks, max_bytes);

		if (likely(room))
			return room;
		kmag_call_tree_publish(tracer, desc->tree, KMAG_TREE_SPILLED);
	}
	if (desc->type != KMAG_EVENT_RETURN && !kmag_announce_current(tracer, writer))
		return NULL;
	return kmag_event_ring_reserve(&tracer->ring, max_bytes);
}

/* Write the words that precede the values of the point's program, and return their end. */
static __always_inline u64 *kmag_put_fixed_words(u64 *out, const struct kmag_event_desc *desc)
{
	if (desc->type != KMAG_EVENT_RETURN)
		*out++ = current->pid;
	if (desc->type == KMAG_EVENT_ENTRY) {
		*out++ = desc->site;
		*out++ = kernel_stack_pointer(desc->fetch_ctx.regs);
	}
	if (IS_ENABLED(CONFIG_NET) && desc->type == KMAG_EVENT_DROP)
		out = kmag_put_packet(out, desc->skb, desc->reason, desc->site);
	return out;
}

static __always_inline bool kmag_put_event(struct kmag_writer *writer, struct kmag_event_desc *desc)
{
	const struct kmag_point *point = desc->point;
	bool is_return = desc->type == KMAG_EVENT_RETURN;
	const struct kmag_fetch *fetch = is_return ? &point->exit : &point->entry;
	size_t fixed = KMAG_FIXED_BYTES + (desc->type == KMAG_EVENT_DROP ? KMAG_PACKET_BYTES : 0);
	struct kmag_tracer *tracer = point->tracer;
	struct kmag_event *event = kmag_reserve(tracer, writer, desc, fixed + fetch->max_bytes);
	u64 *out, *values;

	if (!event)
		return false;
	/*
	 * Read the clock on the side nearer to the function, to keep the fetch out of its
	 * duration.
	 */
	if (is_return)
		event->ns = ktime_get_mono_fast_ns();
	values = kmag_put_fixed_words(event->words, desc);
	out = kmag_fetch_run(fetch, &desc->fetch_ctx, values, &event->faults);
	if (!kmag_is_speculative(desc->tree))
		kmag_watch_add(tracer->watch, values, out);
	if (!is_return)
		event->ns = ktime_get_mono_fast_ns();

	event->size = (void *)out - (void *)event;
	event->type = desc->type;
	event->context = desc->context;
	event->id = point->id;
	event->call = desc->call;
	if (kmag_is_speculative(desc->tree))
		kmag_speculation_commit(&desc->tree->events, event->size);
	else
		kmag_event_ring_commit(&tracer->ring, event->size);
	return true;
}

/* Write an entry, a hit or a drop. An entry outside all trees starts one. */
static __always_inline enum kmag_write_result kmag_put_start(struct kmag_writer *writer,
							     struct kmag_event_desc *desc)
{
	const struct kmag_point *point = desc->point;
	struct kmag_tracer *tracer = point->tracer;
	bool keeps, starts_tree = tracer->trees && !desc->tree && desc->type == KMAG_EVENT_ENTRY;

	if (point->condition.nr_ops && !kmag_fetch_holds(&point->condition, &desc->fetch_ctx))
		return KMAG_WRITE_IGNORED;
	keeps = !tracer->speculates || desc->type == KMAG_EVENT_DROP ||
		(point->keep.nr_ops && kmag_fetch_holds(&point->keep, &desc->fetch_ctx));
	desc->call = kmag_new_call_id(writer, desc->context);
	if (starts_tree)
		desc->tree = kmag_call_tree_begin(tracer, desc->call);
	if (starts_tree && !desc->tree)
		return KMAG_WRITE_LOST;
	if (!desc->tree && !keeps)
		return KMAG_WRITE_IGNORED;
	if (desc->tree && keeps)
		kmag_call_tree_publish(tracer, desc->tree, KMAG_TREE_KEPT);
	if (kmag_put_event(writer, desc))
		return KMAG_WRITE_DONE;
	/* No return will end the tree. */
	if (starts_tree)
		kmag_call_tree_remove(tracer->trees, desc->tree, current, desc->context);
	return KMAG_WRITE_LOST;
}

/* A lost event counts as a dropped call in @table. */
static __always_inline bool kmag_write_start(struct kmag_event_desc *desc, struct kmag_table *table)
{
	const struct kmag_point *point = desc->point;
	enum kmag_write_result result = KMAG_WRITE_LOST;
	struct kmag_tracer *tracer = point->tracer;
	struct kmag_writer *writer;
	unsigned long flags;

	if (READ_ONCE(point->state) != KMAG_POINT_ATTACHED || READ_ONCE(tracer->paused) ||
	    kmag_is_writers_call(tracer))
		return false;
	if (tracer->trees) {
		desc->tree = kmag_call_tree_find(tracer->trees, current, desc->context);
		if (!desc->tree && tracer->has_roots && !(point->flags & KMAG_POINT_IS_ROOT))
			return false;
	}
	desc->fetch_ctx.in_task = desc->context == KMAG_TASK;
	if (unlikely(current == READ_ONCE(kmag_muted_task)) && desc->fetch_ctx.in_task)
		return false;

	writer = kmag_write_begin(tracer, &flags);
	if (likely(writer)) {
		result = kmag_put_start(writer, desc);
		kmag_write_end(writer, flags);
	}
	if (unlikely(result == KMAG_WRITE_LOST))
		atomic64_inc(&table->dropped);
	return result == KMAG_WRITE_DONE;
}

static __always_inline bool kmag_is_irq_point(const struct kmag_point *point)
{
	return point->role == KMAG_IRQ_FUNCTION ||
	       (point->role == KMAG_IRQ_RESCHED_CHECK && kmag_irq_is_returning());
}

/* Write an entry or a hit if this context has an active table, which means that it is in the scope. */
static __always_inline bool kmag_write_in_scope(struct kmag_event_desc *desc)
{
	struct kmag_table *table;

	if (unlikely(kmag_is_irq_point(desc->point)) && desc->context != KMAG_NMI)
		desc->context = KMAG_HARDIRQ;
	table = kmag_table_for_call(0, &desc->context);
	return table && kmag_write_start(desc, table);
}

static noinline bool kmag_write_entry(const struct kmag_point *point, struct pt_regs *regs,
				      unsigned long site, struct kmag_pending_call *call)
{
	struct kmag_event_desc desc = { point,
					KMAG_EVENT_ENTRY,
					kmag_context_now(),
					{ .regs = regs, .memories = call->memories },
					.site = site };

	if (unlikely(kmag_returns_are_unsafe())) {
		local64_inc(&raw_cpu_ptr(point->tracer->writers)->declined);
		return false;
	}
	if (!kmag_counted_callee(point->function, site))
		return false;
	if (point->has_memories)
		memset(call->memories, 0, sizeof(call->memories));
	if (!kmag_write_in_scope(&desc))
		return false;
	call->id = desc.call;
	return true;
}

/*
 * A quick test for most of the calls that lie beneath no root. It is not made in an interrupt's
 * first and last calls, whose context the preempt count does not tell.
 */
static __always_inline bool kmag_is_outside_roots(const struct kmag_point *point)
{
	const struct kmag_table *table;

	if (!point->tracer->has_roots || point->flags & KMAG_POINT_IS_ROOT || !in_task() ||
	    point->role != KMAG_NO_ROLE)
		return false;
	table = raw_cpu_read(kmag_active_table[KMAG_TASK]);
	return !table || (!kmag_is_diversion(table) &&
			  !kmag_current_may_have_tree(point->tracer->trees, KMAG_TASK));
}

/* Write the entry of a call from @site, and fill in @call. Returns whether to hook its return. */
bool kmag_event_entry(const struct kmag_point *point, struct pt_regs *regs, unsigned long site,
		      struct kmag_pending_call *call)
{
	return !kmag_is_outside_roots(point) && kmag_write_entry(point, regs, site, call);
}

/* Write a return without checking the scope: the task may have changed CPU or cgroup. */
void kmag_event_return(const struct kmag_point *point, struct pt_regs *regs,
		       struct kmag_pending_call *call)
{
	struct kmag_tracer *tracer = point->tracer;
	struct kmag_event_desc desc = { point,
					KMAG_EVENT_RETURN,
					kmag_context_of_call(call->id),
					{ .regs = regs, .memories = call->memories },
					call->id };
	struct kmag_writer *writer;
	bool is_written = false;
	unsigned long flags;

	if (!READ_ONCE(tracer->stopwatch->running))
		return;
	desc.fetch_ctx.in_task = desc.context == KMAG_TASK;
	writer = kmag_write_begin(tracer, &flags);
	if (likely(writer)) {
		if (tracer->trees)
			desc.tree = kmag_call_tree_find(tracer->trees, current, desc.context);
		is_written = kmag_put_event(writer, &desc);
		if (desc.tree)
			kmag_call_tree_note_return(desc.tree, point, desc.call, regs);
		kmag_write_end(writer, flags);
	}
	if (unlikely(!is_written))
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

/*
 * Nothing tells for whom a packet has come, and it is dropped wherever it is being received. So the
 * scope leaves out only the drops that another process makes itself.
 */
void kmag_event_drop(const struct kmag_point *point, const struct sk_buff *skb, u32 reason,
		     unsigned long site)
{
	const struct kmag_scope *scope = point->tracer->scope;
	struct kmag_table *table = scope->counts->cpus[raw_smp_processor_id()].table;
	struct kmag_event_desc desc = {
		point,	      KMAG_EVENT_DROP, kmag_context_now(),
		.site = site, .skb = skb,      .reason = reason,
	};
	bool is_by_process = desc.context == KMAG_TASK && !(current->flags & PF_KTHREAD);

	if (is_by_process)
		kmag_write_in_scope(&desc);
	else if (READ_ONCE(scope->enabled) && table && scope->contexts & BIT(desc.context))
		kmag_write_start(&desc, table);
}
