// SPDX-License-Identifier: GPL-2.0-only
/* Functions that queue work without passing a tracepoint. Their arguments give the hand-off. */
#include <kmag/format.h>
#include <linux/interrupt.h>
#include <linux/kthread.h>
#include <linux/netdevice.h>

#include "chains/queue-functions.h"

/* clang-format off */
static const struct kmag_queue {
	void *function;
	enum kmag_handoff kind;
} kmag_queues[] = {
	{ kthread_queue_work, KMAG_HANDOFF_WORK },
	{ __tasklet_schedule, KMAG_HANDOFF_TASKLET },
	{ __tasklet_hi_schedule, KMAG_HANDOFF_TASKLET },
	{ call_rcu, KMAG_HANDOFF_RCU },
#ifdef CONFIG_RCU_LAZY
	{ call_rcu_hurry, KMAG_HANDOFF_RCU },
#endif
#ifdef CONFIG_NET
	{ __napi_schedule, KMAG_HANDOFF_NAPI },
	{ __napi_schedule_irqoff, KMAG_HANDOFF_NAPI },
#endif
};
/* clang-format on */

/* @callee is the address of a hook, which lies at most two instructions into its function. */
static const struct kmag_queue *kmag_find_queue(unsigned long callee)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(kmag_queues); i++)
		if (callee - (unsigned long)kmag_queues[i].function <= 8)
			return &kmag_queues[i];
	return NULL;
}

/* Is @callee one of the functions in kmag_queues? */
bool kmag_queues_work(unsigned long callee)
{
	return kmag_find_queue(callee);
}

/*
 * The function that this call of @callee queues, or 0. @callee must pass kmag_queues_work().
 * Reading through the arguments is safe, since @callee is about to do the same.
 */
unsigned long kmag_queued_by(unsigned long callee, const unsigned long *arguments, u8 *kind)
{
	void *first = (void *)arguments[0], *second = (void *)arguments[1];
	struct kthread_work *work = second;

	*kind = kmag_find_queue(callee)->kind;
	switch (*kind) {
	case KMAG_HANDOFF_WORK:
		return list_empty(&work->node) ? (unsigned long)work->func : 0;
	case KMAG_HANDOFF_TASKLET:
		return (unsigned long)((struct tasklet_struct *)first)->callback;
	case KMAG_HANDOFF_NAPI:
		return (unsigned long)((struct napi_struct *)first)->poll;
	default:
		return (unsigned long)second;
	}
}
