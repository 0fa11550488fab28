/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a recording's chains: the tree, the shadow stacks, and each CPU's counts. */
#ifndef KMAG_CHAINS_CHAIN_STATE_H
#define KMAG_CHAINS_CHAIN_STATE_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "chains/chain-tree.h"
#include "chains/shadow-stack.h"
#include "unwind/unwind.h"

#define KMAG_STALE_BITS 10

/* One CPU's state. While it counts, only that CPU changes it, with interrupts off. */
struct kmag_chain_cpu {
	struct kmag_chains *chains;

	/*
	 * The running task, its shadow, and the shadow of the task before it. Both are needed,
	 * since sched_switch fires while the CPU is still on the old task's stack.
	 */
	const struct task_struct *task;
	struct kmag_shadow *running, *previous;
	struct kmag_shadow spares[2]; /* for those two, when the pool has none free */

	/* The slow path's state: [0] outside NMIs, and [1] inside. */
	struct kmag_level {
		/* For a stack that is no task's, such as the IRQ stack. */
		struct kmag_shadow shadow;
		struct kmag_stack stack;
		unsigned int busy; /* kmag_nesting() of the call on the slow path, or 0 */
	} levels[2];

	/* Frames that looked alive but were dead; see kmag_stale_hash(). */
	u64 stale[1 << KMAG_STALE_BITS];

	local64_t unchained[KMAG_NR_UNCHAINED]; /* calls that were counted as pairs only */
	/* Hand-offs that got no link, and calls without one that may lie beneath chains->under. */
	local64_t missed;
	local64_t counts[]; /* by node */
};

struct kmag_chains {
	struct kmag_tree tree;
	struct kmag_shadow_pool *pool;
	const char *under; /* globs: count only calls beneath these functions; or NULL */
	/* The addresses that other tracers put in place of return addresses. */
	unsigned long return_hooks[2];
	struct kmag_chain_cpu *cpus[]; /* by CPU; NULL for a CPU that does not count */
};

/* This CPU's state in the recording that is counting. */
DECLARE_PER_CPU(struct kmag_chain_cpu *, kmag_this_chain_cpu);

static inline struct kmag_chain_cpu *kmag_chain_cpu_of(const struct kmag_chains *chains, int cpu)
{
	/* Pairs with kmag_chains_add_cpu(). */
	return smp_load_acquire(&chains->cpus[cpu]);
}

struct kmag_namer;
struct kmag_range;

size_t kmag_chain_cpu_bytes(unsigned int entries);
size_t kmag_chains_bytes(unsigned int entries);
struct kmag_chains *kmag_chains_create(unsigned int entries, const char *under);
int kmag_chains_add_cpu(struct kmag_chains *chains, int cpu);
void kmag_chains_destroy(struct kmag_chains *chains);
void kmag_chains_clear(struct kmag_chains *chains);
void kmag_chains_restart(struct kmag_chains *chains);
void kmag_chains_switch_task(struct kmag_chains *chains, int cpu, const struct task_struct *task,
			     bool counted);
void kmag_chains_retire(struct kmag_chains *chains, struct kmag_range text,
			struct kmag_namer *namer);

#endif
