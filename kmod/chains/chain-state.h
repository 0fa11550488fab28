/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a recording's chains: the tree, the shadow stacks, and each CPU's counts. */
#ifndef KMAG_CHAINS_CHAIN_STATE_H
#define KMAG_CHAINS_CHAIN_STATE_H

#include <asm/local64.h>
#include <linux/percpu.h>
#include <linux/xarray.h>

#include "chains/chain-tree.h"
#include "chains/due-samples.h"
#include "chains/shadow-pool.h"
#include "chains/task-names.h"
#include "unwind/unwind.h"

#define KMAG_STALE_BITS 10
#define KMAG_UNWATCHED_BITS 10

/* One CPU's state. While it counts, only that CPU changes it, except for @summed. */
struct kmag_chain_cpu {
	struct kmag_chains *chains;
	struct kmag_ring *ring; /* NULL unless this is a flight recording */

	/*
	 * The shadows of the running task and of the task before it. Both are needed, since
	 * sched_switch fires while the CPU is still on the old task's stack. A shadow goes to another
	 * stack only in a task switch, because an interrupted fast path may still be using it.
	 */
	struct kmag_task_shadow *running, *previous;
	struct kmag_task_shadow spares[2]; /* for a task that has none from the pool */
	bool counted; /* the running task's own calls are counted */

	/* The slow path's state: [0] outside NMIs, and [1] inside. */
	struct kmag_level {
		/* For a stack that is no task's, such as the IRQ stack. */
		struct kmag_shadow shadow;
		struct kmag_stack stack;
		unsigned int busy; /* kmag_nesting() of the call on the slow path, or 0 */
	} levels[2];

	struct kmag_due_samples due;

	/* Frames that looked alive but were dead; see kmag_stale_hash(). */
	u64 stale[1 << KMAG_STALE_BITS];
	/* Callees of unchained calls that chains->watch does not match. Any CPU may erase them. */
	unsigned long unwatched[1 << KMAG_UNWATCHED_BITS];

	local64_t unchained[KMAG_NR_UNCHAINED]; /* calls that were counted as pairs only */
	/* Hand-offs that got no link, and calls without one that may lie beneath chains->under. */
	local64_t missed;
	u64 *summed; /* by node: how much of @counts is in the pairs; under kmag_lock */
	local64_t counts[]; /* by node */
};

/* Functions whose calls are reported. @notify runs in any context, with interrupts off. */
struct kmag_watch {
	const char *globs;
	/* For a call without a chain, @node is its parent, and @unchained its name; or else "". */
	void (*notify)(struct kmag_watch *watch, u32 node, const char *unchained);
};

struct kmag_chains {
	struct kmag_tree tree;
	struct kmag_shadow_pool *pool;
	const char *under; /* globs: count only calls beneath these functions; or NULL */
	struct kmag_watch *watch; /* or NULL; set before anything counts */
	struct kmag_task_names *names; /* NULL unless tasks are kept apart */
	struct xarray retired; /* the name of each retired node, by its number */
	struct kmag_chain_cpu *cpus[]; /* by CPU; NULL for a CPU that does not count */
};

/* This CPU's state in the recording that is counting. */
DECLARE_PER_CPU(struct kmag_chain_cpu *, kmag_this_chain_cpu);

static inline struct kmag_chain_cpu *kmag_chain_cpu_of(const struct kmag_chains *chains, int cpu)
{
	/* Pairs with kmag_chains_add_cpu(). */
	return smp_load_acquire(&chains->cpus[cpu]);
}

struct kmag_counts;
struct kmag_namer;
struct kmag_range;

size_t kmag_chain_cpu_bytes(unsigned int entries);
size_t kmag_chains_bytes(unsigned int entries);
struct kmag_chains *kmag_chains_create(unsigned int entries, const char *under, bool by_task);
int kmag_chains_add_cpu(struct kmag_chains *chains, int cpu);
void kmag_chains_destroy(struct kmag_chains *chains);
void kmag_chains_clear(struct kmag_chains *chains);
void kmag_chains_restart(struct kmag_chains *chains);
void kmag_chains_sum_pairs(struct kmag_chains *chains, const struct kmag_counts *counts);
void kmag_chains_retire(struct kmag_chains *chains, struct kmag_range text,
			struct kmag_namer *namer);

#endif
