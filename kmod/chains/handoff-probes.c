// SPDX-License-Identifier: GPL-2.0-only
/* Counts the hand-offs that have a tracepoint. queue-functions.c has the others. */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/workqueue.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/timer.h>
#include <trace/events/workqueue.h>

#include "base/tracepoints.h"
#include "chains/chain-callback.h"
#include "chains/chain-state.h"
#include "chains/handoff-probes.h"
#include "count/active-table.h"

/* Inlined, so that _RET_IP_ is the probe's return address, which lies at the tracepoint. */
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

	/* Interrupts are still on here if a task wakes itself. */
	raw_local_irq_save(flags);
	node = kmag_is_counting() ? kmag_shadow_pool_asleep_in(chains->pool, task) : KMAG_ROOT;
	if (node >= KMAG_FIRST_NODE)
		kmag_hand_off(KMAG_HANDOFF_WAKEUP, KMAG_SLEEPER_TARGET(node));
	raw_local_irq_restore(flags);
}

int kmag_handoffs_attach(struct kmag_tracepoints *set, struct kmag_chains *chains)
{
	return kmag_tracepoint_attach(set, workqueue_queue_work, kmag_on_work, chains)	   ?:
		       kmag_tracepoint_attach(set, timer_start, kmag_on_timer, chains)	   ?:
		       kmag_tracepoint_attach(set, hrtimer_start, kmag_on_hrtimer, chains) ?:
		       kmag_tracepoint_attach(set, softirq_raise, kmag_on_softirq, chains) ?:
		       kmag_tracepoint_attach(set, sched_waking, kmag_on_waking, chains);
}
