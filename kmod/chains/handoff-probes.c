// SPDX-License-Identifier: GPL-2.0-only
/* Hand-offs come from tracepoints, and where there is none, from a hooked function's arguments. */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/kthread.h>
#include <linux/netdevice.h>
#include <linux/workqueue.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/timer.h>
#include <trace/events/workqueue.h>

#include "chains/chain-lookup.h"
#include "chains/handoff-probes.h"
#include "count/callback.h"
#include "recording/recording.h"

/* Inlined, so that the site is that of the probe. */
static __always_inline void kmag_hand_off(enum kmag_handoff kind, unsigned long target)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	kmag_chain_handoff(kind, target, _RET_IP_, KMAG_OWN_SLOT);
	raw_local_irq_restore(flags);
}

static void kmag_on_work(void *chains, int cpu, struct pool_workqueue *pwq,
			 struct work_struct *work)
{
	kmag_hand_off(KMAG_HANDOFF_WORK, (unsigned long)work->func);
}

static void kmag_on_timer(void *chains, KMAG_TIMER_START_PROTO(timer))
{
	if (timer->function == delayed_work_timer_fn)
		kmag_hand_off(
			KMAG_HANDOFF_WORK,
			(unsigned long)container_of(timer, struct delayed_work, timer)->work.func);
	else
		kmag_hand_off(KMAG_HANDOFF_TIMER, (unsigned long)timer->function);
}

static void kmag_on_hrtimer(void *chains, KMAG_HRTIMER_START_PROTO(timer))
{
	kmag_hand_off(KMAG_HANDOFF_TIMER, (unsigned long)timer->function);
}

static void kmag_on_softirq(void *chains, unsigned int nr)
{
	kmag_hand_off(KMAG_HANDOFF_SOFTIRQ, KMAG_SOFTIRQ_TARGET(nr));
}

static void kmag_on_waking(void *data, struct task_struct *task)
{
	struct kmag_chains *chains = data;
	unsigned long flags;
	u32 node;

	/* They are on if a task wakes itself. */
	raw_local_irq_save(flags);
	node = kmag_is_counting() ? kmag_shadow_pool_asleep_in(chains->pool, task) : KMAG_ROOT;
	if (node >= KMAG_FIRST_NODE)
		kmag_hand_off(KMAG_HANDOFF_WAKEUP, KMAG_SLEEPER_TARGET(node));
	raw_local_irq_restore(flags);
}

int kmag_handoffs_attach(struct kmag_recording *rec)
{
	struct kmag_tracepoints *set = &rec->probes;

	return kmag_tracepoint_attach(set, workqueue_queue_work, kmag_on_work, rec->chains)	?:
		       kmag_tracepoint_attach(set, timer_start, kmag_on_timer, rec->chains)	?:
		       kmag_tracepoint_attach(set, hrtimer_start, kmag_on_hrtimer, rec->chains) ?:
		       kmag_tracepoint_attach(set, softirq_raise, kmag_on_softirq, rec->chains) ?:
		       kmag_tracepoint_attach(set, sched_waking, kmag_on_waking, rec->chains);
}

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

/* @callee is where ftrace hooks a function: at most two instructions into it. */
static const struct kmag_queue *kmag_find_queue(unsigned long callee)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(kmag_queues); i++)
		if (callee - (unsigned long)kmag_queues[i].function <= 8)
			return &kmag_queues[i];
	return NULL;
}

bool kmag_queues_work(unsigned long callee)
{
	return kmag_find_queue(callee);
}

/* The function that this call of such a @callee queues, or 0. It is about to read the same. */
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
