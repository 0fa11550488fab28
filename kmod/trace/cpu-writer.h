/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One CPU's state for writing events.
 *
 * Interrupts are off during a write, so only two things can interrupt it: the traced functions
 * that the writer itself calls, which are ignored, and NMIs, whose events are counted as lost.
 */
#ifndef KMAG_TRACE_CPU_WRITER_H
#define KMAG_TRACE_CPU_WRITER_H

#include <asm/local64.h>

#include "trace/tracer-state.h"

struct kmag_writer {
	unsigned int busy; /* 1 + nmi_count() of the write in progress, or 0 */
	u64 nr_calls; /* numbers this CPU's entries and hits */
	local64_t lost_returns;
	local64_t declined; /* calls that were not traced, as no return hook could be set */
	struct kmag_task_name announced; /* the task of the last task event */
};

/* From the bottom, a call's id has its CPU, its context, and its number on that CPU. */
static inline u64 kmag_new_call_id(struct kmag_writer *writer, enum kmag_context context)
{
	return (writer->nr_calls++ * KMAG_NR_CONTEXTS + context) * KMAG_CPUS_MAX +
	       raw_smp_processor_id();
}

static inline unsigned int kmag_cpu_of_call(u64 id)
{
	return id % KMAG_CPUS_MAX;
}

static inline enum kmag_context kmag_context_of_call(u64 id)
{
	return id / KMAG_CPUS_MAX % KMAG_NR_CONTEXTS;
}

/* Returns NULL if this CPU is writing already. Otherwise kmag_write_end() must follow. */
static __always_inline struct kmag_writer *kmag_write_begin(struct kmag_tracer *tracer,
							    unsigned long *flags)
{
	struct kmag_writer *writer;

	/*
	 * Not raw_local_irq_save(): if a fetch faults, lockdep would believe that interrupts
	 * stay off.
	 */
	local_irq_save(*flags);
	writer = raw_cpu_ptr(tracer->writers);
	if (unlikely(READ_ONCE(writer->busy))) {
		local_irq_restore(*flags);
		return NULL;
	}
	WRITE_ONCE(writer->busy, 1 + nmi_count());
	barrier();
	return writer;
}

static __always_inline void kmag_write_end(struct kmag_writer *writer, unsigned long flags)
{
	barrier();
	WRITE_ONCE(writer->busy, 0);
	local_irq_restore(flags);
}

/* Has the write in progress on this CPU made the current call? Preemption is off. */
static __always_inline bool kmag_is_writers_call(struct kmag_tracer *tracer)
{
	return unlikely(raw_cpu_read(tracer->writers->busy) == 1 + nmi_count());
}

/* A record is an event that belongs to no point, and has two words. */
#define KMAG_RECORD_SIZE (sizeof(struct kmag_event) + 2 * sizeof(u64))

static inline void kmag_fill_record(struct kmag_event *event, const struct kmag_event *head,
				    u64 first, u64 second)
{
	*event = *head;
	event->size = KMAG_RECORD_SIZE;
	event->words[0] = first;
	event->words[1] = second;
}

int kmag_writers_create(struct kmag_tracer *tracer);

/* These belong between kmag_write_begin() and kmag_write_end(). They fail if the ring is full. */
bool kmag_put_record(struct kmag_tracer *tracer, const struct kmag_event *head, u64 first,
		     u64 second);
bool kmag_put_task(struct kmag_tracer *tracer, const struct kmag_task_name *task, unsigned int cpu,
		   u64 ns);
bool __kmag_announce_current(struct kmag_tracer *tracer, struct kmag_writer *writer);

/* Other events have only a pid, so write a task event whenever the task or its name has changed. */
static __always_inline bool kmag_announce_current(struct kmag_tracer *tracer,
						  struct kmag_writer *writer)
{
	struct kmag_task_name task = kmag_current_name(), *known = &writer->announced;

	return likely(task.pid == known->pid && task.comm[0] == known->comm[0] &&
		      task.comm[1] == known->comm[1]) ||
	       __kmag_announce_current(tracer, writer);
}

#endif
