/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A bounded set of tasks, for use inside the scheduler: it allocates nothing, and
 * callers have interrupts off. It goes by address, since exec can change a pid.
 */
#ifndef KMAG_TASKSET_H
#define KMAG_TASKSET_H

#include <linux/sched.h>

struct kmag_taskset;

struct kmag_taskset *kmag_taskset_create(void);
void kmag_taskset_destroy(struct kmag_taskset *set);
bool kmag_taskset_add(struct kmag_taskset *set, const struct task_struct *task);
void kmag_taskset_remove(struct kmag_taskset *set, const struct task_struct *task);
bool kmag_taskset_has(struct kmag_taskset *set, const struct task_struct *task);

#endif
