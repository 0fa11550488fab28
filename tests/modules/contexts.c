// SPDX-License-Identifier: GPL-2.0-only
/* Known calls from interrupts, and a way to keep a CPU from making any. */
#include <asm/apic.h>
#include <asm/irq_regs.h>
#include <asm/nmi.h>
#include <asm/tsc.h>
#include <linux/hrtimer.h>
#include <linux/hw_breakpoint.h>
#include <linux/interrupt.h>
#include <linux/stacktrace.h>

#include "fixture.h"

#define PARK_LIMIT_MS 15000
#define STORM_PERIOD_MIN_NS (200 * NSEC_PER_USEC)
#define STORM_PERIOD_MAX_NS (50 * NSEC_PER_MSEC)
#define STORM_CALLS_MIN 16

struct storm {
	struct hrtimer timer;
	struct tasklet_struct tasklet;
	const struct fixture_args *args;
	unsigned long calls, calls_before; /* of the task, now and at the last interrupt */
	u64 period_ns;
};

/* Where an interrupt takes longer than the period, the task would never get to its calls. */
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

/* "calls", under a hail of interrupts that make the same call. */
int run_timer(const struct fixture_args *args)
{
	struct storm storm = { .args = args };

	tasklet_setup(&storm.tasklet, storm_softirq);
#ifdef HAVE_HRTIMER_SETUP
	hrtimer_setup_on_stack(&storm.timer, storm_hardirq, CLOCK_MONOTONIC,
			       HRTIMER_MODE_REL_PINNED_HARD);
#else
	hrtimer_init_on_stack(&storm.timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	storm.timer.function = storm_hardirq;
#endif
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

static void on_breakpoint(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	unsigned long returns[24];
	unsigned int nr = stack_trace_save(returns, ARRAY_SIZE(returns), 0);

	fix_hit();
	atomic_inc(&counters.nmis);
	while (nr--)
		if (returns[nr] == (unsigned long)event->overflow_handler_context)
			atomic_inc(&counters.unwound);
}

/*
 * "calls" once for each byte of a range of code, with a hardware breakpoint there.
 * The kernel handles those as NMIs, so one arrives at every instruction in turn.
 */
int run_breakpoints(const struct fixture_args *args)
{
	struct perf_event_attr attr;
	struct perf_event *event;
	int before;

	hw_breakpoint_init(&attr);
	attr.bp_type = HW_BREAKPOINT_X;
	attr.bp_len = sizeof(long);
	for (attr.bp_addr = args->start; attr.bp_addr < args->start + args->size; attr.bp_addr++) {
		before = atomic_read(&counters.nmis);
		event = perf_event_create_kernel_counter(&attr, -1, current, on_breakpoint,
							 (void *)_RET_IP_);
		if (IS_ERR(event))
			return PTR_ERR(event);
		run_calls(args);
		perf_event_release_kernel(event);
		if (atomic_read(&counters.nmis) != before)
			atomic_inc(&counters.inside);
	}
	return 0;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	fix_hit();
	atomic_inc(&counters.nmis);
	return NMI_HANDLED;
}

/* COUNT real NMIs, one at a time, to the CPU that START names. */
int run_nmis(const struct fixture_args *args)
{
	int err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME), before;
	unsigned long i;

	if (err)
		return err;
	for (i = 0; i < args->count; i++) {
		before = atomic_read(&counters.nmis);
		apic->send_IPI_mask(cpumask_of(args->start), NMI_VECTOR);
		while (atomic_read(&counters.nmis) == before)
			cond_resched();
	}
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	return 0;
}

static __always_inline int wait_for_release(void)
{
	u64 deadline = rdtsc() + (u64)tsc_khz * PARK_LIMIT_MS;
	int ticket = atomic_inc_return(&counters.parked);

	while (atomic_read(&counters.released) < ticket) {
		if (rdtsc() > deadline)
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
