/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The entries that say whose calls a ring has. The scope calls these functions on the ring's CPU,
 * with interrupts off, after it has set the active tables.
 */
#ifndef KMAG_FLIGHT_TASK_MARKS_H
#define KMAG_FLIGHT_TASK_MARKS_H

#include <kmag/format.h>
#include <linux/sched.h>

struct kmag_flight;

void kmag_flight_switch(struct kmag_flight *flight, enum kmag_step step, u32 node,
			const struct task_struct *next);
void kmag_flight_keep_task(struct kmag_flight *flight);
void kmag_flight_note_owner(struct kmag_flight *flight, const struct task_struct *task);

#endif
