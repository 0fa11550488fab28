// SPDX-License-Identifier: GPL-2.0-only
/* Decides at each task switch whether the incoming task counts, and tracks the scope's tasks. */
#include <linux/cgroup.h>
#include <linux/cpu.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <trace/events/cgroup.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "base/ptrset.h"
#include "base/tracepoints.h"
#include "chains/chain-state.h"
#include "chains/task-switch.h"
#include "count/active-table.h"
#include "count/cpu-counts.h"
#include "flight/task-marks.h"
#include "flight/triggers.h"
#include "scope/task-scope.h"
#include "times/task-times.h"

/* The cgroup tracepoints cut paths to this size, their private TRACE_CGROUP_PATH_LEN. */
#define KMAG_CGROUP_PATH_SIZE 1024

/*
 * Is @task one of kmag's own? The reference to the recorder keeps the signal_struct alive that
 * same_thread_group() compares.
 */
static bool kmag_scope_is_own(const struct kmag_scope *scope, struct task_struct *task)
{
	return same_thread_group(task, scope->recorder) || task == READ_ONCE(scope->helper);
}

static bool kmag_scope_has(struct kmag_scope *scope, struct task_struct *task)
{
	switch (scope->type) {
	case KMAG_SCOPE_COMMAND:
		return kmag_ptrset_has(scope->tasks, task);
	case KMAG_SCOPE_PROCESS:
		return same_thread_group(task, scope->process);
	case KMAG_SCOPE_CGROUP:
		/* The idle tasks belong to the root cgroup only by default, so leave them out. */
		return !is_idle_task(task) &&
		       task_under_cgroup_hierarchy(task, READ_ONCE(scope->cgroup));
	default:
		return true;
	}
}

/* Is @task in the scope, or followed for the work that it does? Interrupts are off. */
bool kmag_scope_covers(struct kmag_scope *scope, struct task_struct *task)
{
	return !kmag_scope_is_own(scope, task) &&
	       (kmag_scope_has(scope, task) ||
		(scope->followed && (kmag_ptrset_has(scope->followed, task) ||
				     kmag_ptrset_has(scope->followed, kmag_woken_key(task)))));
}

/* Does the current code work for the scope? What an interrupt queues or wakes may be anybody's. */
bool kmag_scope_is_working(struct kmag_scope *scope)
{
	return in_task() && kmag_scope_covers(scope, current);
}

void kmag_scope_set_followed(struct kmag_scope *scope, const void *ptr, bool followed)
{
	kmag_ptrset_remove(scope->followed, ptr);
	if (followed && !kmag_ptrset_add(scope->followed, ptr))
		atomic_inc(&scope->missed_works);
}

/*
 * The scope stops following a kernel thread that leaves its CPU in @state to wait for new work. An
 * uninterruptible wait, as for the disk in a journal's commit, is a part of its job.
 */
static bool kmag_scope_ends_following(struct kmag_scope *scope, struct task_struct *task,
				      unsigned int state)
{
	return task->flags & PF_KTHREAD &&
	       state & (TASK_INTERRUPTIBLE | TASK_NOLOAD | TASK_PARKED | TASK_DEAD) &&
	       kmag_ptrset_remove(scope->followed, kmag_woken_key(task)) &&
	       !kmag_scope_has(scope, task);
}

/* The contexts that count while @task runs. @task is NULL for an offline CPU. */
static unsigned int kmag_scope_contexts(struct kmag_scope *scope, struct task_struct *task)
{
	if (scope->type == KMAG_SCOPE_SYSTEM)
		return scope->contexts;
	if (scope->type == KMAG_SCOPE_OTHERS)
		return scope->contexts &
		       ~(task && kmag_scope_is_own(scope, task) ? BIT(KMAG_TASK) : 0);
	return task && kmag_scope_covers(scope, task) ? scope->task_contexts : 0;
}

/* How the current task leaves its CPU in a task switch. */
struct kmag_departure {
	enum kmag_leaving how;
	u32 node;
};

/*
 * Set the active tables and the shadow stack of @cpu for @task. Interrupts are off, so that a
 * task switch and an IPI cannot undo each other's work. @departure is NULL outside a task switch.
 */
static __always_inline void kmag_scope_apply(struct kmag_scope *scope, int cpu,
					     struct task_struct *task,
					     const struct kmag_departure *departure)
{
	/* Pairs with kmag_scope_set_enabled(), before which the tables are ready. */
	bool enabled = smp_load_acquire(&scope->enabled);
	unsigned int contexts = enabled ? kmag_scope_contexts(scope, task) : 0;

	if (scope->chains && enabled)
		kmag_chains_set_task(scope->chains, cpu, task, contexts);
	if (scope->times && enabled && departure)
		kmag_times_switch(scope->times, cpu, departure->how, departure->node, task,
				  contexts & BIT(KMAG_TASK));
	else if (scope->times && enabled && task)
		kmag_times_keep_task(scope->times, contexts & BIT(KMAG_TASK));
	kmag_set_active_tables(cpu, scope->counts->cpus[cpu].table, contexts);
	/*
	 * Once disabled, the chains miss task switches. Keep softirq.c from counting with a stale
	 * shadow until kmag_scope_apply_all() reaches this CPU.
	 */
	if (unlikely(!enabled) && scope->softirqs)
		per_cpu_ptr(scope->softirqs, cpu)->table = NULL;
}

/* After kmag_scope_apply() on this CPU: if @task is in a softirq handler, that handler decides. */
static void kmag_scope_apply_softirq(struct kmag_scope *scope, struct task_struct *task)
{
	struct kmag_softirqs *softirqs = scope->softirqs ? this_cpu_ptr(scope->softirqs) : NULL;

	if (softirqs && softirqs->task == task)
		kmag_set_softirq_table(softirqs->serves_scope ? softirqs->table : NULL);
}

/* Like kmag_scope_apply(), for when counting may have started or stopped. */
static void kmag_scope_update(struct kmag_scope *scope, int cpu, struct task_struct *task)
{
	/* Pairs with kmag_scope_set_enabled(). */
	bool enabled = smp_load_acquire(&scope->enabled);

	kmag_scope_apply(scope, cpu, task, NULL);
	if (scope->softirqs)
		per_cpu_ptr(scope->softirqs, cpu)->table =
			enabled ? scope->counts->cpus[cpu].table : NULL;
}

void kmag_scope_apply_here(void *data)
{
	struct kmag_scope *scope = data;

	kmag_scope_update(scope, smp_processor_id(), current);
	kmag_scope_apply_softirq(scope, current);
	if (scope->flight)
		kmag_flight_keep_task(scope->flight);
}

/* A starting CPU runs hooked functions long before it is online, so set its tables beforehand. */
void kmag_scope_apply_offline(struct kmag_scope *scope, int cpu)
{
	local_irq_disable();
	kmag_scope_update(scope, cpu, NULL);
	local_irq_enable();
}

/* Apply the scope on every CPU that has counts. The other CPUs never have an active table. */
static void kmag_scope_apply_all(struct kmag_scope *scope)
{
	int cpu;

	cpus_read_lock();
	for_each_cpu(cpu, scope->counts->cpumask)
		if (!cpu_online(cpu))
			kmag_scope_apply_offline(scope, cpu);
	on_each_cpu_mask(scope->counts->cpumask, kmag_scope_apply_here, scope, true);
	cpus_read_unlock();
}

/* Start or stop counting on all CPUs. Callbacks may still be running; see kmag_hook_sync(). */
void kmag_scope_set_enabled(struct kmag_scope *scope, bool enabled)
{
	/* Pairs with kmag_scope_apply(), which a task switch may run at once. */
	smp_store_release(&scope->enabled, enabled);
	kmag_scope_apply_all(scope);
}

/*
 * Time the waits that began before the scope was enabled. A command has none yet, and in the whole
 * system they are mostly those of idle daemons.
 */
void kmag_scope_time_blocked(struct kmag_scope *scope)
{
	struct task_struct *process, *thread;

	if (scope->type != KMAG_SCOPE_PROCESS && scope->type != KMAG_SCOPE_CGROUP)
		return;
	rcu_read_lock();
	for_each_process_thread(process, thread) if (kmag_scope_covers(scope, thread))
		kmag_times_add_blocked(scope->times, thread);
	rcu_read_unlock();
}

/* Forget a dead task, since a new task may get the address of its task_struct. */
static void kmag_scope_task_dead(struct kmag_scope *scope, struct task_struct *task)
{
	if (scope->tasks) {
		kmag_ptrset_remove(scope->tasks, task);
		cmpxchg(&scope->joining, task, NULL);
	}
	if (scope->times)
		cmpxchg(&scope->times->main, task, NULL);
	if (scope->chains && READ_ONCE(scope->enabled))
		kmag_shadow_pool_forget(scope->chains->pool, task);
}

/*
 * The probes in this file mute task context first, so that their own calls do not count. Returns
 * the node in which @prev leaves, if it blocks, if times are taken, or if the caller @needs_node.
 */
static __always_inline u32 kmag_scope_switch(struct kmag_scope *scope, bool preempt,
					     struct task_struct *prev, struct task_struct *next,
					     unsigned int prev_state, bool needs_node)
{
	bool blocks = prev_state && !preempt;
	struct kmag_departure departure = { blocks ? KMAG_BLOCKS : KMAG_IS_PREEMPTED, KMAG_ROOT };

	if (needs_node || (blocks ? !!scope->chains : !!scope->times))
		departure.node = kmag_chain_note_sleep(KMAG_OWN_SLOT, blocks);
	kmag_mute_task_context();
	/* A task that is preempted in a softirq handler runs this in softirq context. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		kmag_set_softirq_table(NULL);
	if (scope->followed && blocks && kmag_scope_ends_following(scope, prev, prev_state))
		departure.how = KMAG_LEAVES_SCOPE;
	if (unlikely(prev_state & TASK_DEAD)) {
		kmag_scope_task_dead(scope, prev);
		departure.how = KMAG_LEAVES_SCOPE;
	}
	kmag_scope_apply(scope, smp_processor_id(), next, &departure);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		kmag_scope_apply_softirq(scope, next);
	return departure.node;
}

static void kmag_on_switch(void *scope, bool preempt, struct task_struct *prev,
			   struct task_struct *next, unsigned int prev_state)
{
	kmag_scope_switch(scope, preempt, prev, next, prev_state, false);
}

/* A flight recording has a probe of its own, so that other recordings pay for no test. */
static void kmag_on_flight_switch(void *data, bool preempt, struct task_struct *prev,
				  struct task_struct *next, unsigned int prev_state)
{
	struct kmag_scope *scope = data;
	u32 node = kmag_scope_switch(scope, preempt, prev, next, prev_state, true);
	enum kmag_step step = prev_state && !preempt ? KMAG_STEP_BLOCK : KMAG_STEP_PREEMPT;

	if (unlikely(prev_state & TASK_DEAD)) {
		kmag_triggers_forget_task(scope->flight, prev);
		step = KMAG_STEP_EXIT;
	}
	kmag_flight_switch(scope->flight, step, node, next);
}

/*
 * Add @task to the command. With @starts, it is the command's first task, and is added unless
 * it is in already. Otherwise it is a new child, and is added if its parent, current, is in.
 */
static void kmag_scope_add_task(struct kmag_scope *scope, struct task_struct *task, bool starts)
{
	unsigned long flags;

	local_irq_save(flags);
	kmag_mute_task_context();
	if (starts != kmag_ptrset_has(scope->tasks, current) &&
	    !kmag_ptrset_add(scope->tasks, task))
		atomic_inc(&scope->missed_tasks);
	kmag_scope_apply_here(scope);
	local_irq_restore(flags);
}

/* Unlike sched_process_fork, task_newtask also fires for the threads of io_uring. */
static void kmag_on_newtask(void *scope, struct task_struct *task, kmag_clone_flags_t clone_flags)
{
	kmag_scope_add_task(scope, task, false);
}

static void kmag_on_exec(void *data, struct task_struct *task, pid_t old_pid,
			 struct linux_binprm *bprm)
{
	struct kmag_scope *scope = data;

	if (READ_ONCE(scope->joining) == task) {
		WRITE_ONCE(scope->joining, NULL);
		if (scope->times)
			WRITE_ONCE(scope->times->main, task);
		kmag_scope_add_task(scope, task, true);
	}
}

/* A task that another one renames gets its new root at its next task switch. */
static void kmag_on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct kmag_scope *scope = data;
	unsigned long flags;

	local_irq_save(flags);
	/* Pairs with kmag_scope_set_enabled(). */
	if (task == current && smp_load_acquire(&scope->enabled))
		kmag_chains_rename_task(scope->chains, comm);
	local_irq_restore(flags);
}

/*
 * Tasks have changed cgroup, and may be running on any CPU, so all CPUs apply the scope again.
 * Interrupts are off, so this cannot wait for them.
 */
static void kmag_on_move(void *data, struct cgroup *cgroup, const char *path,
			 struct task_struct *task, bool threadgroup)
{
	struct kmag_scope *scope = data;
	unsigned long flags;
	int cpu;

	local_irq_save(flags);
	kmag_mute_task_context();
	for_each_cpu_and(cpu, scope->counts->cpumask, cpu_online_mask)
		if (cpu != smp_processor_id())
			smp_call_function_single_async(cpu, per_cpu_ptr(scope->csds, cpu));
	kmag_scope_apply_here(scope);
	local_irq_restore(flags);
}

/*
 * A service manager removes a cgroup and makes it again at each restart, so go by the path. The
 * new cgroup has no task yet, and the old one has none left, so no CPU need apply the scope again.
 *
 * cgroup_mutex serialises this. Readers of scope->cgroup have interrupts off, and a cgroup is
 * freed only a grace period after its last reference.
 */
static void kmag_on_mkdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct kmag_scope *scope = data;
	struct cgroup *old = scope->cgroup;

	if (old->self.flags & CSS_ONLINE || cgroup->root != old->root ||
	    cgroup->level != old->level || strcmp(path, scope->cgroup_path))
		return;
	cgroup_get(cgroup);
	/* Pairs with kmag_scope_has(), which reads the cgroup's fields through this pointer. */
	smp_store_release(&scope->cgroup, cgroup);
	cgroup_put(old);
}

static bool kmag_cgroup_is_online(struct kmag_scope *scope)
{
	bool is_online;

	rcu_read_lock();
	is_online = READ_ONCE(scope->cgroup)->self.flags & CSS_ONLINE;
	rcu_read_unlock();
	return is_online;
}

int kmag_scope_attach(struct kmag_scope *scope, struct kmag_tracepoints *set)
{
	enum kmag_scope_type type = scope->type;
	int err = 0;

	if (scope->flight)
		err = kmag_tracepoint_attach(set, sched_switch, kmag_on_flight_switch, scope);
	else if (type != KMAG_SCOPE_SYSTEM || scope->chains)
		err = kmag_tracepoint_attach(set, sched_switch, kmag_on_switch, scope);
	if (!err && scope->chains && scope->chains->names)
		err = kmag_tracepoint_attach(set, task_rename, kmag_on_rename, scope);
	if (!err && type == KMAG_SCOPE_COMMAND)
		err = kmag_tracepoint_attach(set, task_newtask, kmag_on_newtask, scope) ?:
			      kmag_tracepoint_attach(set, sched_process_exec, kmag_on_exec, scope);
	if (!err && type == KMAG_SCOPE_CGROUP)
		err = kmag_tracepoint_attach(set, cgroup_attach_task, kmag_on_move, scope) ?:
			      kmag_tracepoint_attach(set, cgroup_mkdir, kmag_on_mkdir, scope);
	/* If the cgroup was removed before the probe was there, its successor may have been missed. */
	if (!err && type == KMAG_SCOPE_CGROUP && !kmag_cgroup_is_online(scope))
		return -ENOENT;
	return err;
}

static int kmag_scope_select_process(struct kmag_scope *scope, int id)
{
	struct pid *pid = find_get_pid(id);

	scope->process = get_pid_task(pid, PIDTYPE_PID);
	put_pid(pid);
	return scope->process ? 0 : -ESRCH;
}

static int kmag_scope_select_cgroup(struct kmag_scope *scope, int fd)
{
	struct cgroup *cgroup = cgroup_get_from_fd(fd);
	int cpu;

	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	scope->cgroup = cgroup;

	scope->cgroup_path = kzalloc(KMAG_CGROUP_PATH_SIZE, GFP_KERNEL);
	if (!scope->cgroup_path)
		return -ENOMEM;
	cgroup_path(cgroup, scope->cgroup_path, KMAG_CGROUP_PATH_SIZE);

	scope->csds = alloc_percpu(call_single_data_t);
	if (!scope->csds)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		INIT_CSD(per_cpu_ptr(scope->csds, cpu), kmag_scope_apply_here, scope);
	return 0;
}

/* Is @task a kernel thread whose own work is to run the softirqs of others? */
bool kmag_is_softirq_thread(const struct task_struct *task)
{
	return task && task->flags & PF_KTHREAD &&
	       (str_has_prefix(task->comm, "ksoftirqd/") || str_has_prefix(task->comm, "ktimers/"));
}

/* A scope that counts the hardirqs which hit it counts their softirqs too; others only their own. */
static int kmag_scope_select_softirqs(struct kmag_scope *scope)
{
	scope->task_contexts = scope->contexts;
	if (kmag_scope_is_whole_system(scope) || !(scope->contexts & BIT(KMAG_SOFTIRQ)) ||
	    scope->contexts & BIT(KMAG_HARDIRQ) || kmag_is_softirq_thread(scope->process))
		return 0;
	/*
	 * Under PREEMPT_RT no interrupt runs softirqs. The calls around the handlers are then
	 * those of the task's own local_bh_enable(), though they have softirq context.
	 */
	if (!IS_ENABLED(CONFIG_PREEMPT_RT))
		scope->task_contexts &= ~BIT(KMAG_SOFTIRQ);
	scope->softirqs = alloc_percpu(struct kmag_softirqs);
	return scope->softirqs ? 0 : -ENOMEM;
}

/*
 * Choose whose calls count, once scope->contexts is set. The calling process becomes the recorder.
 * @id is a pid or a cgroup's file descriptor. After an error, kmag_scope_destroy() frees what was
 * set up.
 */
int kmag_scope_select(struct kmag_scope *scope, enum kmag_scope_type type, int id, bool follow)
{
	int err = 0;

	scope->type = type;
	scope->recorder = get_task_struct(current);
	if (type == KMAG_SCOPE_PROCESS) {
		err = kmag_scope_select_process(scope, id);
	} else if (type == KMAG_SCOPE_CGROUP) {
		err = kmag_scope_select_cgroup(scope, id);
	} else if (type == KMAG_SCOPE_COMMAND) {
		scope->tasks = kmag_ptrset_create();
		err = scope->tasks ? 0 : -ENOMEM;
	}
	if (!err && follow) {
		scope->followed = kmag_ptrset_create();
		err = scope->followed ? 0 : -ENOMEM;
	}
	return err ?: kmag_scope_select_softirqs(scope);
}

/* @scope must be zeroed. It starts disabled, with all tasks and contexts in it. */
void kmag_scope_init(struct kmag_scope *scope, const struct kmag_counts *counts)
{
	scope->counts = counts;
	scope->contexts = KMAG_ALL_CONTEXTS;
}

/* The scope's tracepoints must be detached. */
void kmag_scope_destroy(struct kmag_scope *scope)
{
	if (scope->csds) {
		/*
		 * Wait for the last IPIs of kmag_on_move(). It takes two rounds, since a CPU
		 * may run the first one ahead of an asynchronous call that is pending.
		 */
		kmag_scope_apply_all(scope);
		kmag_scope_apply_all(scope);
	}

	free_percpu(scope->softirqs);
	free_percpu(scope->csds);
	kmag_ptrset_destroy(scope->followed);
	kmag_ptrset_destroy(scope->tasks);
	kfree(scope->cgroup_path);
	if (scope->cgroup)
		cgroup_put(scope->cgroup);
	if (scope->process)
		put_task_struct(scope->process);
	if (scope->recorder)
		put_task_struct(scope->recorder);
}

/* Make the calling task the command, from its next exec on. */
int kmag_scope_join(struct kmag_scope *scope)
{
	if (!scope->tasks)
		return -EINVAL;
	return cmpxchg(&scope->joining, NULL, current) ? -EBUSY : 0;
}

/* A process lives while any of its threads does, even if the first one has exited. */
static bool kmag_process_is_left(struct kmag_scope *scope, struct task_struct *process)
{
	struct task_struct *thread;

	for_each_thread(process, thread)
		if (!(READ_ONCE(thread->flags) & PF_EXITING) &&
		    kmag_ptrset_has(scope->tasks, thread))
			return true;
	return false;
}

/*
 * How many of the command's processes are alive. One that forks and exits meanwhile is not
 * missed, since its child joins the end of the list first.
 */
int kmag_scope_count_processes(struct kmag_scope *scope)
{
	struct task_struct *process;
	int nr = 0;

	if (!scope->tasks)
		return -EINVAL;
	rcu_read_lock();
	for_each_process(process)
		nr += kmag_process_is_left(scope, process);
	rcu_read_unlock();
	return nr;
}
