/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whose calls count. The callback knows nothing of this: at each task switch the
 * CPU's route is set for the task that comes in. Interrupts go with the task that
 * they interrupt.
 */
#ifndef KMAG_SCOPE_TASK_SCOPE_H
#define KMAG_SCOPE_TASK_SCOPE_H

#include <kmag/device.h>
#include <linux/smp.h>

struct kmag_recording;

/* A zeroed scope is the whole system. */
struct kmag_scope {
	enum kmag_scope_type type;

	/* kmag's own tasks, which are in no scope but the system's. */
	struct task_struct *recorder;
	struct task_struct *helper;

	struct task_struct *process;

	struct cgroup *cgroup;
	call_single_data_t __percpu *csds;

	struct kmag_ptrset *tasks;
	struct task_struct *joining; /* only compared; cleared when it dies */
	atomic_t missed_tasks;

	struct kmag_ptrset *followed; /* by works.c, or NULL */
	atomic_t missed_works;
};

int kmag_scope_init(struct kmag_recording *rec, enum kmag_scope_type type, int id, bool follow);
void kmag_scope_destroy(struct kmag_recording *rec);
int kmag_scope_attach(struct kmag_recording *rec);
bool kmag_scope_covers(struct kmag_scope *scope, struct task_struct *task);
void kmag_scope_apply_here(void *rec);
int kmag_scope_join(struct kmag_scope *scope);
void kmag_scope_apply_offline(struct kmag_recording *rec, int cpu);
void kmag_scope_apply_all(struct kmag_recording *rec);

#endif
