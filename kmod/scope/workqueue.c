// SPDX-License-Identifier: GPL-2.0-only
/*
 * scope->followed holds an item from its queueing to its start, and then its worker.
 * Delayed work is there as its timer before that. An item that was cancelled stays
 * until its address is queued again, which settles the question anew.
 */
#include <linux/workqueue.h>
#include <trace/events/timer.h>
#include <trace/events/workqueue.h>

#include "base/ptrset.h"
#include "base/tracepoints.h"
#include "scope/task-scope.h"
#include "scope/workqueue.h"

/* An interrupt may be doing anybody's work. */
static bool kmag_queues_for_scope(struct kmag_scope *scope)
{
	return in_task() && kmag_scope_covers(scope, current);
}

static void kmag_set_followed(struct kmag_scope *scope, const void *ptr, bool followed)
{
	kmag_ptrset_remove(scope->followed, ptr);
	if (followed && !kmag_ptrset_add(scope->followed, ptr))
		atomic_inc(&scope->missed_works);
}

/* Odd, because in the place of a plain item's timer there may be another item. */
static const void *kmag_delay_of(const struct timer_list *timer)
{
	return (const char *)timer + 1;
}

static void kmag_on_delay(void *data, KMAG_TIMER_START_PROTO(timer))
{
	struct kmag_scope *scope = data;
	unsigned long flags;

	if (timer->function != delayed_work_timer_fn)
		return;
	local_irq_save(flags);
	kmag_set_followed(scope, kmag_delay_of(timer), kmag_queues_for_scope(scope));
	local_irq_restore(flags);
}

/* Interrupts are off. The timer's address is only compared: there may be none. */
static void kmag_on_queue(void *data, int cpu, struct pool_workqueue *pwq, struct work_struct *work)
{
	struct kmag_scope *scope = data;
	bool was_delayed =
		kmag_ptrset_remove(scope->followed, kmag_delay_of(&to_delayed_work(work)->timer));

	/* A task that queues it is not its timer, which must have been cancelled. */
	kmag_set_followed(scope, work, in_task() ? kmag_queues_for_scope(scope) : was_delayed);
}

/* Work that runs in a softirq has no task of its own to follow. */
static void kmag_on_start(void *data, struct work_struct *work)
{
	struct kmag_scope *scope = data;
	unsigned long flags;

	local_irq_save(flags);
	if (kmag_ptrset_remove(scope->followed, work) && in_task()) {
		kmag_set_followed(scope, current, true);
		kmag_scope_apply_here(scope);
	}
	local_irq_restore(flags);
}

static void kmag_on_end(void *data, struct work_struct *work, work_func_t func)
{
	struct kmag_scope *scope = data;
	unsigned long flags;

	local_irq_save(flags);
	if (in_task() && kmag_ptrset_remove(scope->followed, current))
		kmag_scope_apply_here(scope);
	local_irq_restore(flags);
}

int kmag_scope_attach_workqueue(struct kmag_scope *scope, struct kmag_tracepoints *set)
{
	/* The end first, so that no worker is followed for ever. */
	return kmag_tracepoint_attach(set, workqueue_execute_end, kmag_on_end, scope)		  ?:
		       kmag_tracepoint_attach(set, workqueue_execute_start, kmag_on_start, scope) ?:
		       kmag_tracepoint_attach(set, workqueue_queue_work, kmag_on_queue, scope)	  ?:
		       kmag_tracepoint_attach(set, timer_start, kmag_on_delay, scope);
}
