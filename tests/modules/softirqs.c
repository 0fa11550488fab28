// SPDX-License-Identifier: GPL-2.0-only
/* Softirqs that an interrupt raises, that a task raises, and that both do. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/interrupt.h>

#include "fixture.h"

#define STORM_PERIOD_NS NSEC_PER_MSEC
#define STORM_PERIOD_MAX_NS (20 * NSEC_PER_MSEC)

static KNOWN void fix_storm_tasklet(struct tasklet_struct *tasklet)
{
	atomic_inc(&counters.softirqs);
}

static DECLARE_TASKLET(storm_tasklet, fix_storm_tasklet);

/* A timer that is late slows down, or a slow emulator would run nothing but interrupts. */
static KNOWN enum hrtimer_restart fix_storm_timer(struct hrtimer *timer)
{
	ktime_t now = ktime_get();
	s64 late = ktime_sub(now, hrtimer_get_expires(timer));

	atomic_inc(&counters.hardirqs);
	tasklet_schedule(&storm_tasklet);
	hrtimer_set_expires(timer,
			    now + clamp_t(s64, 4 * late, STORM_PERIOD_NS, STORM_PERIOD_MAX_NS));
	return HRTIMER_RESTART;
}

/* Sleep until a signal comes, while a timer and its tasklet interrupt whatever runs on this CPU. */
int run_storm(const struct fixture_args *args)
{
	struct hrtimer timer;

	setup_hard_timer(&timer, fix_storm_timer);
	hrtimer_start(&timer, STORM_PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);
	while (!msleep_interruptible(MSEC_PER_SEC))
		;
	hrtimer_cancel(&timer);
	destroy_hrtimer_on_stack(&timer);
	tasklet_kill(&storm_tasklet);
	return 0;
}

static DECLARE_COMPLETION(own_tasklet_ran);

static KNOWN void fix_own_tasklet(struct tasklet_struct *tasklet)
{
	complete(&own_tasklet_ran);
}

static DECLARE_TASKLET(own_tasklet, fix_own_tasklet);

/* Schedule a tasklet COUNT times. Softirqs are on, so it is left to ksoftirqd or an interrupt. */
int run_tasklets(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		tasklet_schedule(&own_tasklet);
		wait_for_completion(&own_tasklet_ran);
	}
	tasklet_kill(&own_tasklet);
	return 0;
}

/* Schedule a tasklet, and hold it back until a storm on this CPU has scheduled its own as well. */
int run_shared_tasklets(const struct fixture_args *args)
{
	unsigned long deadline = jiffies + 5 * HZ;
	bool joined = false;

	local_bh_disable();
	tasklet_schedule(&own_tasklet);
	while (!joined && time_before(jiffies, deadline))
		joined = test_bit(TASKLET_STATE_SCHED, &storm_tasklet.state);
	local_bh_enable();
	wait_for_completion(&own_tasklet_ran);
	tasklet_kill(&own_tasklet);
	return joined ? 0 : -ETIMEDOUT;
}
