/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Nanoseconds on which all CPUs agree, for any context. The kernel's monotonic clock takes fifty
 * instructions, twice for each task switch, so the TSC is used as long as the kernel trusts it.
 *
 * The clock has an arbitrary start, and can step back slightly.
 */
#ifndef KMAG_COUNT_CLOCK_H
#define KMAG_COUNT_CLOCK_H

#include <asm/barrier.h>
#include <linux/types.h>

#define KMAG_CLOCK_SHIFT 29

struct kmag_clock {
	u64 mult; /* turns the TSC into nanoseconds, and fits in 32 bits; 0 for the monotonic clock */
	u64 offset_ns; /* to add to the monotonic clock, so that it goes on where the TSC left off */
};

void kmag_clock_init(struct kmag_clock *clock);
void kmag_clock_leave_tsc(struct kmag_clock *clock);
void kmag_clock_check(struct kmag_clock *clock);
u64 kmag_clock_monotonic(const struct kmag_clock *clock);

static __always_inline u64 kmag_tsc_to_ns(u64 mult, u64 high, u64 low)
{
	return (high * mult << (32 - KMAG_CLOCK_SHIFT)) + (low * mult >> KMAG_CLOCK_SHIFT);
}

static __always_inline u64 kmag_clock_now(const struct kmag_clock *clock)
{
#ifdef CONFIG_X86_64
	/* Pairs with kmag_clock_leave_tsc(). */
	u64 mult = smp_load_acquire(&clock->mult), low, high;

	/* rdtsc() would join the halves, only for the multiplication to part them again. */
	if (likely(mult)) {
		asm volatile("rdtsc" : "=a"(low), "=d"(high));
		return kmag_tsc_to_ns(mult, high, low);
	}
#endif
	return kmag_clock_monotonic(clock);
}

static __always_inline u64 kmag_time_between(u64 from, u64 to)
{
	return to > from ? to - from : 0;
}

#endif
