// SPDX-License-Identifier: GPL-2.0-only
/* Chooses between the TSC and the monotonic clock. */
#include <linux/timekeeping.h>
#include <linux/timex.h>

#include "count/active-table.h"
#include "count/clock.h"

/* The rate of a TSC that runs evenly and in step on all CPUs, or else 0. */
static u64 kmag_stable_tsc_khz(void)
{
#ifdef CONFIG_X86_64
	if (!check_tsc_unstable())
		return tsc_khz;
#endif
	return 0;
}

/* Nothing may be reading the clock. */
void kmag_clock_init(struct kmag_clock *clock)
{
	u64 khz = kmag_stable_tsc_khz();
	u64 mult = khz ? ((u64)NSEC_PER_MSEC << KMAG_CLOCK_SHIFT) / khz : 0;

	clock->mult = mult <= U32_MAX ? mult : 0;
	clock->offset_ns = 0;
}

u64 kmag_clock_monotonic(const struct kmag_clock *clock)
{
	enum kmag_context context;
	struct kmag_table *table;
	unsigned long flags;
	u64 ns;

	/* Some clock sources are read by a traceable function. */
	raw_local_irq_save(flags);
	context = kmag_context_now();
	table = kmag_mute(context);
	ns = ktime_get_mono_fast_ns();
	kmag_unmute(context, table);
	raw_local_irq_restore(flags);
	return ns + READ_ONCE(clock->offset_ns);
}

/* Go on with the monotonic clock. A suspend needs this, since it resets the TSC. */
void kmag_clock_leave_tsc(struct kmag_clock *clock)
{
	unsigned long flags;

	if (!READ_ONCE(clock->mult))
		return;
	local_irq_save(flags);
	WRITE_ONCE(clock->offset_ns, kmag_clock_now(clock) - ktime_get_mono_fast_ns());
	/* Pairs with kmag_clock_now(). */
	smp_store_release(&clock->mult, 0);
	local_irq_restore(flags);
}

/* The kernel's watchdog may give up on the TSC at any time. This calls traceable functions. */
void kmag_clock_check(struct kmag_clock *clock)
{
	if (!kmag_stable_tsc_khz())
		kmag_clock_leave_tsc(clock);
}
