/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the scope tells the times about its tasks. Probes call these with interrupts off, and every
 * instruction of the inline ones shows in "make bench".
 */
#ifndef KMAG_TIMES_TASK_TIMES_H
#define KMAG_TIMES_TASK_TIMES_H

#include "count/irq-context.h"
#include "times/time-state.h"

/* How a task leaves its CPU. */
enum kmag_leaving {
	KMAG_IS_PREEMPTED,
	KMAG_BLOCKS,
	KMAG_LEAVES_SCOPE, /* it has died, or the scope stops following it */
};

void kmag_times_keep_task(struct kmag_times *times, bool counted);

/* The general cases of the fast paths below. */
void kmag_times_remove_current(struct kmag_time_cpu *pcpu);
void kmag_times_enter(struct kmag_times *times, const struct task_struct *next, bool counted,
		      u64 now);
void kmag_times_any_waking(struct kmag_times *times, const struct task_struct *task, u32 waker,
			   unsigned long site, unsigned long sp);

/* These are called under kmag_lock, with interrupts on. */
void kmag_times_start(struct kmag_times *times, bool suspending);
void kmag_times_add_blocked(struct kmag_times *times, struct task_struct *task);
u64 kmag_times_stop(struct kmag_times *times);
void kmag_times_settle(struct kmag_times *times, u64 stopped_ns);

static __always_inline void kmag_set_no_waker(struct kmag_task_time *own, enum kmag_wait_end end)
{
	own->key.end = kmag_wait_end_of(end, KMAG_ROOT);
	own->key.waker = (union kmag_comm){};
}

static __always_inline void kmag_leave_cpu(struct kmag_time_cpu *pcpu, enum kmag_leaving how,
					   u32 node, u64 now)
{
	struct kmag_task_time *own = pcpu->running;

	kmag_account_running(pcpu, now);
	if (unlikely(how == KMAG_LEAVES_SCOPE)) {
		kmag_times_remove_current(pcpu);
		return;
	}
	own->key.node = node;
	own->left_ns = now;
	own->left = pcpu;
	own->blocks = true;
	if (how == KMAG_IS_PREEMPTED) {
		own->blocks = false;
		own->woken_ns = now;
		kmag_set_no_waker(own, KMAG_WAIT_PREEMPTED);
	}
}

/* The wait of @own is in its table. */
static __always_inline void kmag_close_wait(struct kmag_times *times, struct kmag_task_time *own,
					    u64 blocked_ns, u64 runnable_ns)
{
	if (own->is_main) {
		times->main_blocked_ns += blocked_ns;
		times->main_runnable_ns += runnable_ns;
	}
	own->left = NULL;
	own->woken_ns = 0;
}

/* The common case: @next is timed already, has waited like this before, and the CPU is sampling. */
static __always_inline bool kmag_try_enter(struct kmag_times *times, struct kmag_time_cpu *pcpu,
					   const struct task_struct *next, u64 now)
{
	struct kmag_task_time *own = &times->tasks[kmag_ptrset_home(next)];
	u64 blocked_ns, runnable_ns;

	if (READ_ONCE(own->task) != next ||
	    check_sub_overflow(own->woken_ns, own->left_ns, &blocked_ns) ||
	    check_sub_overflow(now, own->woken_ns, &runnable_ns) ||
	    !kmag_wait_table_try_add(&own->left->waits, &own->key, blocked_ns, runnable_ns))
		return false;
	kmag_close_wait(times, own, blocked_ns, runnable_ns);
	pcpu->running = own;
	pcpu->counted_to_ns = now;
	return true;
}

/**
 * kmag_times_switch - time a task switch, with the current context muted
 * @times: the times, which are running
 * @cpu: this CPU
 * @how: how the current task leaves
 * @node: the node in which it does
 * @next: the next task
 * @counted: whether the calls of @next are counted
 */
static __always_inline void kmag_times_switch(struct kmag_times *times, int cpu,
					      enum kmag_leaving how, u32 node,
					      const struct task_struct *next, bool counted)
{
	struct kmag_time_cpu *pcpu = times->cpus[cpu];
	u64 now = kmag_clock_now(&times->clock);

	if (likely(pcpu && pcpu->running))
		kmag_leave_cpu(pcpu, how, node, now);
	else if (!pcpu || !READ_ONCE(pcpu->sampling))
		goto any;
	if (likely(counted && kmag_try_enter(times, pcpu, next, now)))
		return;
any:
	kmag_times_enter(times, next, counted, now);
}

/**
 * kmag_times_note_waking - note what ends a task's wait
 * @times: the times, which are running
 * @task: the task, which is not the current one, so the caller has interrupts off
 * @waker: from kmag_hand_off_wakeup()
 *
 * This is inlined into the probe, whose return address the unwinder needs.
 */
static __always_inline void kmag_times_note_waking(struct kmag_times *times,
						   const struct task_struct *task, u32 waker)
{
	struct kmag_task_time *own = &times->tasks[kmag_ptrset_home(task)];
	const struct kmag_table *table = raw_cpu_read(kmag_active_table[KMAG_TASK]);

	/* The common case: a task whose calls are counted wakes a blocked one. */
	if (unlikely(READ_ONCE(own->task) != task || !own->blocks || !in_task() || !table ||
		     kmag_is_diversion(table) ||
		     (waker == KMAG_WAKERS && own->key.node >= KMAG_FIRST_NODE))) {
		kmag_times_any_waking(times, task, waker, _RET_IP_, KMAG_OWN_SLOT);
		return;
	}
	own->key.end = kmag_wait_end_of(KMAG_TASK, waker);
	kmag_get_comm(&own->key.waker, current);
	own->woken_ns = kmag_clock_now(&times->clock);
}

#endif
