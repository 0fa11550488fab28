/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scope says whose calls count. The callbacks know nothing of it: each task switch sets the
 * CPU's active tables for the incoming task. An interrupt is in the scope if the task that it
 * interrupts is. So is a softirq if hardirqs count too; otherwise softirq.c decides.
 */
#ifndef KMAG_SCOPE_TASK_SCOPE_H
#define KMAG_SCOPE_TASK_SCOPE_H

#include <kmag/device.h>
#include <linux/smp.h>

struct kmag_chains;
struct kmag_counts;
struct kmag_flight;
struct kmag_times;
struct kmag_tracepoints;

/* One CPU's softirqs; see softirq.c. Only that CPU uses this, with interrupts off. */
struct kmag_softirqs {
	struct kmag_table *table; /* where the scope's softirqs count; NULL while disabled */
	unsigned int raised_by_scope, raised_by_others; /* a bit for each pending softirq */

	/* The handler that is running. Under PREEMPT_RT it may be preempted. */
	const struct task_struct *task; /* only compared; NULL if there is none */
	unsigned int nr; /* the softirq whose handler started last */
	bool serves_scope, serves_others;
};

struct kmag_scope {
	enum kmag_scope_type type;
	unsigned int contexts; /* a bit for each enum kmag_context that counts */
	unsigned int task_contexts; /* those that count whenever a task of the scope runs */
	bool enabled; /* while false, nothing counts */

	/* Where the tasks in the scope count. */
	const struct kmag_counts *counts;
	struct kmag_chains *chains; /* NULL without chains; set before the probes are attached */
	struct kmag_times *times; /* likewise */
	struct kmag_flight *flight; /* likewise */

	/* kmag's own tasks, which only KMAG_SCOPE_SYSTEM includes. */
	struct task_struct *recorder; /* the process that set the scope up */
	struct task_struct *helper; /* the thread that sends intervals, or NULL */

	/* KMAG_SCOPE_PROCESS */
	struct task_struct *process;

	/* KMAG_SCOPE_CGROUP */
	struct cgroup *cgroup; /* the latest one that had @cgroup_path */
	char *cgroup_path;
	call_single_data_t __percpu *csds; /* to apply the scope again when a task changes cgroup */

	/* KMAG_SCOPE_COMMAND */
	struct kmag_ptrset *tasks;
	struct task_struct *joining; /* joins at its exec; only compared, and cleared at death */
	atomic_t missed_tasks; /* tasks that @tasks had no room for */

	struct kmag_ptrset *followed; /* see workqueue.c and wakeups.c; NULL without following */
	atomic_t missed_works; /* work items and threads that @followed had no room for */

	struct kmag_softirqs __percpu *softirqs; /* NULL unless only the scope's own count */
	atomic_t shared_softirqs; /* runs of a handler that served the scope and others */
};

/*
 * The key in scope->followed for a kernel thread that the scope has woken. A worker's own address
 * is that for its work item, and a new thread may turn out to be a worker.
 */
static inline const void *kmag_woken_key(const struct task_struct *task)
{
	return (const char *)task + 2;
}

static inline bool kmag_scope_is_whole_system(const struct kmag_scope *scope)
{
	return scope->type == KMAG_SCOPE_SYSTEM || scope->type == KMAG_SCOPE_OTHERS;
}

void kmag_scope_init(struct kmag_scope *scope, const struct kmag_counts *counts);
void kmag_scope_destroy(struct kmag_scope *scope);
int kmag_scope_select(struct kmag_scope *scope, enum kmag_scope_type type, int id, bool follow);
int kmag_scope_join(struct kmag_scope *scope);
int kmag_scope_count_processes(struct kmag_scope *scope);
int kmag_scope_attach(struct kmag_scope *scope, struct kmag_tracepoints *set);
void kmag_scope_set_enabled(struct kmag_scope *scope, bool enabled);
bool kmag_scope_covers(struct kmag_scope *scope, struct task_struct *task);
bool kmag_scope_is_working(struct kmag_scope *scope);
void kmag_scope_set_followed(struct kmag_scope *scope, const void *ptr, bool followed);
bool kmag_is_softirq_thread(const struct task_struct *task);
void kmag_scope_time_blocked(struct kmag_scope *scope);
void kmag_scope_apply_here(void *scope);
void kmag_scope_apply_offline(struct kmag_scope *scope, int cpu);

#endif
