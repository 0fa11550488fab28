/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The times of a recording, which hang on the nodes of its chains.
 *
 * Task switches and wake-ups give each task's time on a CPU, blocked and runnable, exactly. Samples
 * then divide the time on a CPU among user mode, the kernel's nodes and kmag's own hooks.
 */
#ifndef KMAG_TIMES_TIME_STATE_H
#define KMAG_TIMES_TIME_STATE_H

#include <linux/hrtimer.h>

#include "base/ptrset.h"
#include "chains/chain-state.h"
#include "count/named-hook.h"
#include "count/clock.h"
#include "times/wait-table.h"

/* The time of some tasks on CPUs. */
struct kmag_cpu_account {
	u64 ns;
	u64 sampler_ns; /* the part of @ns in which samples were taken */
	u64 samples[KMAG_TIME_UNSAMPLED]; /* by enum kmag_time_part */
};

/* A task that is timed. Only the CPU that runs it or wakes it writes to this. */
struct kmag_task_time {
	const struct task_struct *task; /* only compared; NULL while the entry is free */
	struct kmag_wait_key key;
	u64 left_ns; /* when it left the CPU */
	u64 woken_ns; /* when it became runnable, or 0 if it has not since it got the CPU */
	struct kmag_time_cpu *left; /* the CPU that it left; NULL while it runs */
	bool blocks; /* it left to sleep, and was not preempted */
	bool is_main;
} __aligned(64);

/* One CPU's state. While it counts, only that CPU changes it, except for @waits. */
struct kmag_time_cpu {
	struct kmag_task_time *running; /* NULL if the running task is not timed */
	u64 counted_to_ns; /* the running task's time is in the accounts up to here */
	struct kmag_cpu_account account;
	struct kmag_wait_table waits;

	bool sampling; /* @timer is running, or the tick takes the samples */
	struct hrtimer timer;
	u64 late_ns; /* how late @timer's latest interrupt came */
	struct kmag_times *times;
	int cpu;
	u64 cut; /* samples and waits that lack a part of their path, as the tree was full */
	u64 in_unwinder; /* the samples of overhead that fell due in the unwinder */
	u64 samples[]; /* by node */
};

struct kmag_times {
	struct kmag_chains *chains;
	struct kmag_clock clock;
	bool running;
	u64 started_ns;

	struct kmag_ptrset *set; /* the tasks that are timed */
	struct kmag_task_time *tasks; /* by their index in @set */
	atomic_t missed_tasks; /* times that @set had no room */

	/* The first thread of the command or process, which has an account of its own. */
	const struct task_struct *main; /* only compared, and cleared at its death */
	struct kmag_cpu_account main_account;
	u64 main_blocked_ns, main_runnable_ns;

	/* See sampler.c. */
	bool by_tick;
	bool samples_idle; /* softirqs that interrupt the idle task are sampled too */
	struct kmag_named_hook tick;
	struct kmag_range trampoline; /* that ftrace has allocated for the counting callback */

	struct kmag_time_cpu *cpus[]; /* by CPU; NULL for a CPU that does not count */
};

static inline struct kmag_time_cpu *kmag_time_cpu_of(const struct kmag_times *times, int cpu)
{
	/* Pairs with kmag_times_add_cpu(). */
	return smp_load_acquire(&times->cpus[cpu]);
}

/* Bring the accounts of the running task, which is timed, up to @now. A step back cancels out. */
static __always_inline void kmag_account_running(struct kmag_time_cpu *pcpu, u64 now)
{
	u64 ns = now - pcpu->counted_to_ns;

	pcpu->counted_to_ns = now;
	pcpu->account.ns += ns;
	if (pcpu->running->is_main)
		pcpu->times->main_account.ns += ns;
}

size_t kmag_time_cpu_bytes(unsigned int entries);
size_t kmag_times_bytes(void);
struct kmag_times *kmag_times_create(struct kmag_chains *chains);
int kmag_times_add_cpu(struct kmag_times *times, int cpu);
void kmag_times_destroy(struct kmag_times *times);
void kmag_times_clear(struct kmag_times *times);

#endif
