// SPDX-License-Identifier: GPL-2.0-only
/* Counts the hand-offs that have a tracepoint. queue-functions.c has the others. */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/workqueue.h>
#include <trace/events/irq.h>
#include <trace/events/timer.h>
#include <trace/events/workqueue.h>

#include "base/tracepoints.h"
#include "chains/handoff-probes.h"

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
	kmag_hand_off_softirq(nr);
}

/*
 * A tracepoint calls two probes through an iterator, which would be counted and become the site.
 * So the scope's own probes call kmag_hand_off_wakeup(), and without @softirqs also
 * kmag_hand_off_softirq().
 */
int kmag_handoffs_attach(struct kmag_tracepoints *set, struct kmag_chains *chains, bool softirqs)
{
	int err = kmag_tracepoint_attach(set, workqueue_queue_work, kmag_on_work, chains) ?:
			  kmag_tracepoint_attach(set, timer_start, kmag_on_timer, chains) ?:
			  kmag_tracepoint_attach(set, hrtimer_start, kmag_on_hrtimer, chains);

	if (!err && softirqs)
		err = kmag_tracepoint_attach(set, softirq_raise, kmag_on_softirq, chains);
	return err;
}
