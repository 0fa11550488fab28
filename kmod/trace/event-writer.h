/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_TRACE_EVENT_WRITER_H
#define KMAG_TRACE_EVENT_WRITER_H

#include <asm/local64.h>
#include <linux/sched.h>

#include "trace/tracer-state.h"

/* One CPU's end of the ring. */
struct kmag_writer {
	unsigned int busy; /* 0, or 1 more than the NMI count of the one that is writing */
	u64 nr_calls;
	local64_t lost_returns;
	local64_t declined; /* calls that might not have returned */

	/* The task that the reader takes this CPU's events to be of. */
	bool has_task;
	pid_t pid;
	char comm[TASK_COMM_LEN];
};

/* What an entry leaves for its return. It goes with the task, which may migrate. */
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

#endif
