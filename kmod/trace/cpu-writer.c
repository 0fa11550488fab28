// SPDX-License-Identifier: GPL-2.0-only
#include <linux/timekeeping.h>

#include "trace/cpu-writer.h"

static_assert(TASK_COMM_LEN == 2 * sizeof(u64));

/* No call is traced in less time, so a tracer's ids come after those of all earlier ones. */
#define KMAG_NS_PER_CALL 16

int kmag_writers_create(struct kmag_tracer *tracer)
{
	u64 first = ktime_get_ns() / KMAG_NS_PER_CALL;
	int cpu;

	tracer->first_call = first * KMAG_NR_CONTEXTS * KMAG_CPUS_MAX;
	tracer->writers = alloc_percpu(struct kmag_writer);
	if (!tracer->writers)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct kmag_writer *writer = per_cpu_ptr(tracer->writers, cpu);

		writer->nr_calls = first;
		writer->announced.pid = -1;
	}
	return 0;
}

/* Write an event of two words to the ring. */
bool kmag_put_record(struct kmag_tracer *tracer, const struct kmag_event *head, u64 first,
		     u64 second)
{
	struct kmag_event *event = kmag_event_ring_reserve(&tracer->ring, KMAG_RECORD_SIZE);

	if (!event)
		return false;
	kmag_fill_record(event, head, first, second);
	kmag_event_ring_commit(&tracer->ring, KMAG_RECORD_SIZE);
	return true;
}

/* @task had its name at the time @ns. The idle tasks share a pid, and differ in @cpu. */
bool kmag_put_task(struct kmag_tracer *tracer, const struct kmag_task_name *task, unsigned int cpu,
		   u64 ns)
{
	struct kmag_event head = { .type = KMAG_EVENT_TASK, .id = task->pid, .ns = ns, .call = cpu };

	return kmag_put_record(tracer, &head, task->comm[0], task->comm[1]);
}

bool __kmag_announce_current(struct kmag_tracer *tracer, struct kmag_writer *writer)
{
	struct kmag_task_name task = kmag_current_name();

	if (!kmag_put_task(tracer, &task, raw_smp_processor_id(), ktime_get_mono_fast_ns()))
		return false;
	writer->announced = task;
	return true;
}
