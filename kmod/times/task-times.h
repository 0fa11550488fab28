/* SPDX-License-Identifier: GPL-2.0-only */
/* What the scope tells the times about its tasks. Probes call these with interrupts off. */
#ifndef KMAG_TIMES_TASK_TIMES_H
#define KMAG_TIMES_TASK_TIMES_H

#include "times/time-state.h"

/* How a task leaves its CPU. */
enum kmag_leaving {
	KMAG_IS_PREEMPTED,
	KMAG_BLOCKS,
	KMAG_LEAVES_SCOPE, /* it has died, or is no longer followed */
};

void kmag_times_switch(struct kmag_times *times, enum kmag_leaving how, u32 node,
		       const struct task_struct *next, bool counted);
void kmag_times_keep_task(struct kmag_times *times, bool counted);
void kmag_times_note_waking(struct kmag_times *times, const struct task_struct *task, u32 waker,
			    unsigned long site, unsigned long sp);

/* These are called under kmag_lock, with interrupts on. */
void kmag_times_start(struct kmag_times *times);
void kmag_times_add_blocked(struct kmag_times *times, struct task_struct *task);
u64 kmag_times_stop(struct kmag_times *times);
void kmag_times_settle(struct kmag_times *times, u64 stopped_ns);

#endif
