// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows the work items that a scope's tasks queue.
 *
 * scope->followed holds a work item from its queueing until it starts, and then holds its
 * worker until it ends. Delayed work is held by its timer before it is queued. A cancelled item
 * stays in the set until its address is queued again, which decides anew whether it is
 * followed.
 */
#include <linux/workqueue.h>
#include <trace/events/timer.h>
#include <trace/events/workqueue.h>

#include "base/ptrset.h"
#include "base/tracepoints.h"
#include "scope/task-scope.h"
#include "scope/workqueue.h"

/*
 * The set's key for a delayed item's timer. It is an odd address, because another work item may
 * lie where a plain item's timer would be.
 */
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
	kmag_scope_set_followed(scope, kmag_delay_of(timer), kmag_scope_is_working(scope));
	local_irq_restore(flags);
}

/* Interrupts are off. @work may not be delayed work, so its timer's address is only compared. */
static void kmag_on_queue(void *data, int cpu, struct pool_workqueue *pwq, struct work_struct *work)
{
	struct kmag_scope *scope = data;
	bool was_delayed =
		kmag_ptrset_remove(scope->followed, kmag_delay_of(&to_delayed_work(work)->timer));

	/* If a task queues the item, any timer of it was cancelled, and the task decides. */
	kmag_scope_set_followed(scope, work,
				in_task() ? kmag_scope_is_working(scope) : was_delayed);
}

/* Work that runs in a softirq has no worker task to follow. */
static void kmag_on_start(void *data, struct work_struct *work)
{
	struct kmag_scope *scope = data;
	bool is_followed, was_woken;
	unsigned long flags;

	local_irq_save(flags);
	is_followed = kmag_ptrset_remove(scope->followed, work) && in_task();
	/* A new worker may have been woken as a plain thread, but now the item decides. */
	was_woken = in_task() && kmag_ptrset_remove(scope->followed, kmag_woken_key(current));
	if (is_followed || was_woken) {
		kmag_scope_set_followed(scope, current, is_followed);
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
	/* Attach the end first, or a worker could be added and never removed. */
	return kmag_tracepoint_attach(set, workqueue_execute_end, kmag_on_end, scope)		  ?:
		       kmag_tracepoint_attach(set, workqueue_execute_start, kmag_on_start, scope) ?:
		       kmag_tracepoint_attach(set, workqueue_queue_work, kmag_on_queue, scope)	  ?:
		       kmag_tracepoint_attach(set, timer_start, kmag_on_delay, scope);
}
