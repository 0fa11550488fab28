// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times each task from the CPU to its wait, and back. A wait is added up when it ends, in the table
 * of the CPU on which it began.
 */
#include "base/memory.h"
#include "chains/stack-chain.h"
#include "times/sampler.h"
#include "times/task-times.h"

static struct kmag_task_time *kmag_find_task(struct kmag_times *times,
					     const struct task_struct *task)
{
	int index = kmag_ptrset_index(times->set, task);

	return index < 0 ? NULL : &times->tasks[index];
}

/* Returns NULL if there is no room. */
static struct kmag_task_time *kmag_add_task(struct kmag_times *times,
					    const struct task_struct *task)
{
	struct kmag_task_time *own;

	if (!kmag_ptrset_add(times->set, task)) {
		atomic_inc(&times->missed_tasks);
		return NULL;
	}
	own = kmag_find_task(times, task);
	*own = (struct kmag_task_time){ task, .is_main = task == READ_ONCE(times->main) };
	return own;
}

static void kmag_remove_task(struct kmag_times *times, struct kmag_task_time *own)
{
	const struct task_struct *task = own->task;

	WRITE_ONCE(own->task, NULL);
	kmag_ptrset_remove(times->set, task);
}

void kmag_times_remove_current(struct kmag_time_cpu *pcpu)
{
	kmag_remove_task(pcpu->times, pcpu->running);
}

/* Add the wait of @own, which was blocked until @woken and runnable from then until @now. */
static void kmag_add_wait(struct kmag_times *times, struct kmag_task_time *own, u64 woken, u64 now)
{
	/* A wake-up on another CPU can come before the task has left its own. */
	u64 blocked_ns = kmag_time_between(own->left_ns, woken);
	u64 runnable_ns = kmag_time_between(own->left_ns + blocked_ns, now);

	kmag_wait_table_add(&own->left->waits, &own->key, blocked_ns, runnable_ns);
	kmag_close_wait(times, own, blocked_ns, runnable_ns);
}

static void kmag_end_wait(struct kmag_times *times, struct kmag_task_time *own, u64 now)
{
	/* A task that has a signal pending does not sleep, though its state says that it will. */
	u64 woken = own->blocks ? own->woken_ns : 0;

	if (!woken)
		kmag_set_no_waker(own, KMAG_WAIT_PREEMPTED);
	kmag_add_wait(times, own, woken, now);
}

/* Start to time @task, which gets this CPU or has it. A new one has been runnable since its fork. */
static struct kmag_task_time *kmag_begin_task(struct kmag_time_cpu *pcpu,
					      const struct task_struct *task, u64 now)
{
	struct kmag_task_time *own = kmag_add_task(pcpu->times, task);
	u64 age_ns;

	if (!own || task == current || task->nvcsw || task->nivcsw)
		return own;
	age_ns = kmag_time_between(task->start_time, ktime_get_mono_fast_ns());
	own->left = pcpu;
	own->left_ns = max(kmag_time_between(age_ns, now), pcpu->times->started_ns);
	kmag_set_no_waker(own, KMAG_WAIT_NEW);
	kmag_add_wait(pcpu->times, own, 0, now);
	return own;
}

/* @next gets this CPU at @now. The task before it has left, and the current context is muted. */
void kmag_times_enter(struct kmag_times *times, const struct task_struct *next, bool counted,
		      u64 now)
{
	struct kmag_time_cpu *pcpu = times->cpus[smp_processor_id()];
	struct kmag_task_time *own = kmag_find_task(times, next);

	if (own && own->left)
		kmag_end_wait(times, own, now);
	if (!pcpu || !counted || is_idle_task(next)) {
		if (own)
			kmag_remove_task(times, own);
		if (pcpu)
			pcpu->running = NULL;
		return;
	}
	pcpu->running = own ?: kmag_begin_task(pcpu, next, now);
	pcpu->counted_to_ns = now;
	if (!READ_ONCE(pcpu->sampling))
		kmag_sampler_start_here(pcpu);
}

/* The current task goes on, but its calls may start or stop being counted. */
void kmag_times_keep_task(struct kmag_times *times, bool counted)
{
	struct kmag_time_cpu *pcpu = times->cpus[smp_processor_id()];
	enum kmag_context context = kmag_context_now();
	struct kmag_table *table;
	u64 now;

	if (!pcpu || counted == !!pcpu->running)
		return;
	table = kmag_mute(context);
	now = kmag_clock_now(&times->clock);
	if (pcpu->running)
		kmag_leave_cpu(pcpu, KMAG_LEAVES_SCOPE, KMAG_ROOT, now);
	kmag_times_enter(times, current, counted, now);
	kmag_unmute(context, table);
}

/* No hand-off was counted, so only the unwinder knows where the waker is. */
static u32 kmag_unwind_waker(struct kmag_times *times, enum kmag_context context,
			     unsigned long site, unsigned long sp)
{
	struct kmag_time_cpu *pcpu = kmag_time_cpu_of(times, smp_processor_id());
	enum kmag_context muted = kmag_context_now();
	struct kmag_table *table;
	bool cut = false;
	u32 node;

	if (!pcpu)
		return KMAG_ROOT;
	table = kmag_mute(muted);
	node = kmag_node_of_waker(times->chains->cpus[pcpu->cpu], context, site, sp, &cut);
	kmag_unmute(muted, table);
	pcpu->cut += cut;
	return node;
}

/* See kmag_times_note_waking(). @site is the return address of the probe, and @sp its slot. */
void kmag_times_any_waking(struct kmag_times *times, const struct task_struct *task, u32 waker,
			   unsigned long site, unsigned long sp)
{
	struct kmag_task_time *own = kmag_find_task(times, task);
	enum kmag_context context = kmag_context_now();

	/* A task that was preempted on its way to sleep has been runnable all along. */
	if (!own || (READ_ONCE(own->left) && !own->blocks))
		return;
	own->woken_ns = kmag_clock_now(&times->clock);
	if (!kmag_table_for_call(0, &context) ||
	    (waker == KMAG_WAKERS && own->key.node >= KMAG_FIRST_NODE))
		waker = kmag_unwind_waker(times, context, site, sp);
	own->key.end = kmag_wait_end_of(context, waker);
	own->key.waker = context == KMAG_TASK ? kmag_comm_of(current) : (union kmag_comm){};
}

/* Call this before the scope is enabled. @suspending: the machine is about to sleep, or has slept. */
void kmag_times_start(struct kmag_times *times, bool suspending)
{
	kmag_clock_init(&times->clock);
	if (suspending)
		kmag_clock_leave_tsc(&times->clock);
	times->started_ns = kmag_clock_now(&times->clock);
	/* Pairs with kmag_on_tick(). */
	smp_store_release(&times->running, true);
}

static bool kmag_is_blocked(const struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	return state && !(state & (TASK_DEAD | TASK_NEW | TASK_WAKING)) && !kmag_is_queued(task);
}

/*
 * If @task has been blocked since before the start, time its wait from there. It may never be
 * woken, and is then the very task that the recording is about. The scope is enabled on all CPUs,
 * and this one's task context does not count.
 */
void kmag_times_add_blocked(struct kmag_times *times, struct task_struct *task)
{
	struct kmag_time_cpu *here, *left;
	struct kmag_task_time *own;
	bool cut = false;

	/* The lock keeps the task from being woken, and so from running. */
	raw_spin_lock_irq(&task->pi_lock);
	here = kmag_time_cpu_of(times, smp_processor_id());
	left = kmag_time_cpu_of(times, task_cpu(task));
	if (!left || !kmag_is_blocked(task) || kmag_find_task(times, task))
		goto out;
	own = kmag_add_task(times, task);
	if (!own)
		goto out;
	own->left = left;
	own->left_ns = times->started_ns;
	own->blocks = true;
	if (here) {
		own->key.node = kmag_node_of_blocked(times->chains->cpus[here->cpu], task, &cut);
		here->cut += cut;
	}
out:
	raw_spin_unlock_irq(&task->pi_lock);
}

/* Call this before the scope is disabled. Returns the time for kmag_times_settle(). */
u64 kmag_times_stop(struct kmag_times *times)
{
	WRITE_ONCE(times->running, false);
	return kmag_clock_now(&times->clock);
}

static void kmag_settle_wait(struct kmag_times *times, struct kmag_task_time *own, u64 stopped_ns)
{
	local_irq_disable();
	if (own->blocks && own->woken_ns < own->left_ns) {
		kmag_set_no_waker(own, KMAG_WAIT_OPEN);
		kmag_add_wait(times, own, stopped_ns, stopped_ns);
	} else {
		kmag_end_wait(times, own, stopped_ns);
	}
	local_irq_enable();
}

/* Add what was in progress at @stopped_ns, and forget all tasks. No probe is timing any more. */
void kmag_times_settle(struct kmag_times *times, u64 stopped_ns)
{
	struct kmag_time_cpu *pcpu;
	unsigned int i;
	int cpu;

	for_each_possible_cpu(cpu) {
		pcpu = kmag_time_cpu_of(times, cpu);
		if (!pcpu)
			continue;
		kmag_sampler_stop(pcpu);
		if (pcpu->running)
			kmag_account_running(pcpu, max(stopped_ns, pcpu->counted_to_ns));
		pcpu->running = NULL;
	}
	for (i = 0; i < KMAG_PTRSET_SLOTS; i++) {
		if (times->tasks[i].left)
			kmag_settle_wait(times, &times->tasks[i], stopped_ns);
		times->tasks[i].task = NULL;
		kmag_resched_at(i);
	}
	kmag_ptrset_clear(times->set);
}
