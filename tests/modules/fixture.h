/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of kmag_fixture share. The module makes calls whose counts the tests know. */
#ifndef KMAG_FIXTURE_H
#define KMAG_FIXTURE_H

#include <linux/atomic.h>
#include <linux/hrtimer.h>
#include <linux/types.h>

/* Compile a function as written: not inlined, cloned or merged with an identical one. */
#ifdef __CHECKER__
#define KNOWN
#elif defined(__clang__)
#define KNOWN noinline __used
#else
#define KNOWN __attribute__((noipa))
#endif
#ifndef __uninitialized
#define __uninitialized __attribute__((uninitialized))
#endif
#define NO_TAIL_CALL() barrier()

/* Counters that the tests read and write, each as a file in debugfs. */
struct fixture_counters {
	atomic_t hardirqs, softirqs, nmis; /* calls of fix_hit() in each context */
	atomic_t inside; /* interrupts that came inside the last command's range of code */
	atomic_t unwound; /* breakpoints from which the unwinder got back to the command */
	atomic_t parked, released;
};

extern struct fixture_counters counters;

/* The arguments of a command. Numbers that were not given are 0. */
struct fixture_args {
	unsigned long count;
	unsigned long start, size;
};

/* A timer whose function runs in a hardirq on the CPU that starts it, also under PREEMPT_RT. */
static inline void setup_hard_timer(struct hrtimer *timer,
				    enum hrtimer_restart (*function)(struct hrtimer *))
{
#ifdef HAVE_HRTIMER_SETUP
	hrtimer_setup_on_stack(timer, function, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
#else
	hrtimer_init_on_stack(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer->function = function;
#endif
}

void fix_hit(void);
void fix_second(void);
void stop_servant(void);

int run_calls(const struct fixture_args *args);
int run_rare(const struct fixture_args *args);
int run_names(const struct fixture_args *args);
int run_edges(const struct fixture_args *args);
int run_last(const struct fixture_args *args);
int run_tails(const struct fixture_args *args);
int run_paths(const struct fixture_args *args);
int run_busy_paths(const struct fixture_args *args);
int run_faults(const struct fixture_args *args);
int run_turns(const struct fixture_args *args);
int run_deep(const struct fixture_args *args);
int run_wait(const struct fixture_args *args);
int run_queues(const struct fixture_args *args);
int run_timer(const struct fixture_args *args);
int run_storm(const struct fixture_args *args);
int run_tasklets(const struct fixture_args *args);
int run_shared_tasklets(const struct fixture_args *args);
int run_breakpoints(const struct fixture_args *args);
int run_nmis(const struct fixture_args *args);
int run_patched(const struct fixture_args *args);
int run_park(const struct fixture_args *args);
int run_naps(const struct fixture_args *args);
int run_descend(const struct fixture_args *args);
int run_things(const struct fixture_args *args);
int run_fails(const struct fixture_args *args);
int run_lines(const struct fixture_args *args);
int run_duplicates(const struct fixture_args *args);
int run_spins(const struct fixture_args *args);
int run_long_spins(const struct fixture_args *args);
int run_jobs(const struct fixture_args *args);
int run_reuse(const struct fixture_args *args);
int run_warn(const struct fixture_args *args);
int run_use_after_free(const struct fixture_args *args);
int run_wild(const struct fixture_args *args);
int run_oops_twice(const struct fixture_args *args);
int run_oops(const struct fixture_args *args);
int run_panic(const struct fixture_args *args);

#endif
