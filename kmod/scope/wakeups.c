// SPDX-License-Identifier: GPL-2.0-only
/*
 * The one probe on sched_waking, and the following of kernel threads.
 *
 * A thread that the scope wakes is in scope->followed until it waits for work again; see
 * kmag_scope_ends_following(). sched_waking runs in the waker, but may come before the thread has
 * left its CPU for the last job. So it only notes the wake-up, and sched_wakeup adds the thread.
 */
#include <trace/events/sched.h>

#include "base/ptrset.h"
#include "base/tracepoints.h"
#include "chains/handoff-probes.h"
#include "scope/task-scope.h"
#include "scope/wakeups.h"
#include "times/task-times.h"

/* The key in scope->followed for a wake-up of @task that is under way. */
static const void *kmag_waking_of(const struct task_struct *task)
{
	return (const char *)task + 1;
}

static noinline void kmag_note_thread_waking(struct kmag_scope *scope, struct task_struct *task)
{
	struct kmag_table *table = kmag_mute(KMAG_TASK);

	/* Work items and softirqs are followed one by one, since their threads serve everybody. */
	if (!(task->flags & PF_WQ_WORKER) && !kmag_is_softirq_thread(task))
		kmag_scope_set_followed(scope, kmag_waking_of(task), kmag_scope_is_working(scope));
	kmag_unmute(KMAG_TASK, table);
}

static void kmag_on_waking(void *data, struct task_struct *task)
{
	struct kmag_scope *scope = data;
	u32 waker = scope->chains ? kmag_hand_off_wakeup(scope->chains, task) : KMAG_ROOT;

	/* A task that wakes itself has not waited. Only then may interrupts be on. */
	if (task == current)
		return;
	if (scope->followed && task->flags & PF_KTHREAD)
		kmag_note_thread_waking(scope, task);
	/* Pairs with kmag_scope_set_enabled(). */
	if (scope->times && smp_load_acquire(&scope->enabled))
		kmag_times_note_waking(scope->times, task, waker);
	/* No tail call: the unwinder must find the probe's frame. */
	barrier();
}

static void kmag_on_wakeup(void *data, struct task_struct *task)
{
	struct kmag_scope *scope = data;

	if (task->flags & PF_KTHREAD && kmag_ptrset_remove(scope->followed, kmag_waking_of(task)))
		kmag_scope_set_followed(scope, kmag_woken_key(task), true);
}

int kmag_scope_attach_wakeups(struct kmag_scope *scope, struct kmag_tracepoints *set)
{
	int err = scope->followed ?
			  kmag_tracepoint_attach(set, sched_wakeup, kmag_on_wakeup, scope) :
			  0;

	return err ?: kmag_tracepoint_attach(set, sched_waking, kmag_on_waking, scope);
}
