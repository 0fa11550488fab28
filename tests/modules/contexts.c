// SPDX-License-Identifier: GPL-2.0-only
/* Known calls from interrupts, and a way to keep a CPU from making any. */
#include <asm/irq_regs.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/timex.h>

#include "fixture.h"

#define PARK_LIMIT_MS 15000
#define STORM_PERIOD_MIN_NS (200 * NSEC_PER_USEC)
#define STORM_PERIOD_MAX_NS (50 * NSEC_PER_MSEC)
#define STORM_CALLS_MIN 16

struct storm {
	struct hrtimer timer;
	struct tasklet_struct tasklet;
	const struct fixture_args *args;
	unsigned long calls, calls_before; /* the task's calls, now and at the last interrupt */
	u64 period_ns;
};

/* If an interrupt took longer than the timer's period, the task would never make its calls. */
static u64 storm_next_period(struct storm *storm)
{
	unsigned long calls = READ_ONCE(storm->calls);
	bool starved = calls - storm->calls_before < STORM_CALLS_MIN;

	storm->calls_before = calls;
	storm->period_ns = clamp_t(u64, starved ? storm->period_ns * 2 : storm->period_ns / 2,
				   STORM_PERIOD_MIN_NS, STORM_PERIOD_MAX_NS);
	return storm->period_ns;
}

static void storm_softirq(struct tasklet_struct *tasklet)
{
	fix_hit();
	atomic_inc(&counters.softirqs);
}

static enum hrtimer_restart storm_hardirq(struct hrtimer *timer)
{
	struct storm *storm = container_of(timer, struct storm, timer);
	struct pt_regs *regs = get_irq_regs();

	fix_hit();
	atomic_inc(&counters.hardirqs);
	if (regs && instruction_pointer(regs) - storm->args->start < storm->args->size)
		atomic_inc(&counters.inside);
	tasklet_schedule(&storm->tasklet);
	hrtimer_forward_now(timer, storm_next_period(storm));
	return HRTIMER_RESTART;
}

/* The command "calls", with frequent interrupts that make the same call. */
int run_timer(const struct fixture_args *args)
{
	struct storm storm = { .args = args };

	tasklet_setup(&storm.tasklet, storm_softirq);
	setup_hard_timer(&storm.timer, storm_hardirq);
	hrtimer_start(&storm.timer, STORM_PERIOD_MIN_NS, HRTIMER_MODE_REL_PINNED_HARD);
	while (storm.calls < args->count) {
		fix_hit();
		WRITE_ONCE(storm.calls, storm.calls + 1);
		if (storm.calls % 4096 == 0)
			cond_resched();
	}
	hrtimer_cancel(&storm.timer);
	destroy_hrtimer_on_stack(&storm.timer);
	tasklet_kill(&storm.tasklet);
	return 0;
}

/* Read time from the CPU, since the kernel's clocks call hooked functions. */
#ifdef CONFIG_X86
#define CYCLES_PER_MS tsc_khz
#define read_cycles rdtsc
#else
#define CYCLES_PER_MS (arch_timer_get_cntfrq() / MSEC_PER_SEC)
#define read_cycles __arch_counter_get_cntvct
#endif

static __always_inline int wait_for_release(void)
{
	u64 deadline = read_cycles() + (u64)CYCLES_PER_MS * PARK_LIMIT_MS;
	int ticket = atomic_inc_return(&counters.parked);

	while (atomic_read(&counters.released) < ticket) {
		if (read_cycles() > deadline)
			return -ETIMEDOUT;
		cpu_relax();
	}
	return 0;
}

/*
 * Make no call at all until "released" reaches "parked". With a COUNT, then call
 * fix_hit() that often and wait again, still with interrupts off.
 */
int run_park(const struct fixture_args *args)
{
	unsigned long i;
	int err;

	local_irq_disable();
	err = wait_for_release();
	for (i = 0; i < args->count; i++)
		fix_hit();
	if (args->count)
		err = wait_for_release() ?: err;
	local_irq_enable();
	return err;
}
