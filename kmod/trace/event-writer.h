/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the events of a trace into the ring. */
#ifndef KMAG_TRACE_EVENT_WRITER_H
#define KMAG_TRACE_EVENT_WRITER_H

#include <asm/local64.h>
#include <linux/sched.h>

#include "trace/tracer-state.h"

/* One CPU's state for writing events. */
struct kmag_writer {
	unsigned int busy; /* 1 + nmi_count() of the write in progress, or 0 */
	u64 nr_calls; /* numbers this CPU's entries and hits */
	local64_t lost_returns;
	local64_t declined; /* calls that were not traced, as they might never return */

	/* The task of the last task event, to which the reader assigns this CPU's events. */
	bool has_task;
	pid_t pid;
	char comm[TASK_COMM_LEN];
};

/* What an entry saves for its return. It lies in the return hook, as the task may change CPU. */
struct kmag_pending_call {
	const struct kmag_point *point;
	u64 id;
	u64 memories[KMAG_MEMORIES];
};

/* These run with preemption off, in any context. */
bool kmag_event_entry(const struct kmag_point *point, struct pt_regs *regs,
		      struct kmag_pending_call *call);
void kmag_event_return(struct kmag_pending_call *call, struct pt_regs *regs);
void kmag_event_hit(const struct kmag_point *point, struct pt_regs *regs);

void kmag_event_slab(struct kmag_tracer *tracer, enum kmag_event_type type, const void *object,
		     struct kmem_cache *cache, size_t size);

#endif
