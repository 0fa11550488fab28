/* SPDX-License-Identifier: GPL-2.0-only */
/* The chains of a recording: the tree, the shadow stacks, and what each CPU keeps. */
#ifndef KMAG_CHAINS_CHAIN_STATE_H
#define KMAG_CHAINS_CHAIN_STATE_H

#include <asm/local64.h>
#include <linux/percpu.h>

#include "chains/chain-tree.h"
#include "chains/shadow-stack.h"
#include "unwind/unwind.h"

#define KMAG_STALE_BITS 10

/* Only its own CPU uses this, with interrupts off. NMIs have their own copy of some parts. */
struct kmag_chain_cpu {
	struct kmag_chains *chains;

	/* The running task, and the last: a switch is announced before it happens. */
	const struct task_struct *task;
	struct kmag_shadow *running, *previous;
	struct kmag_shadow spares[2]; /* for those two, if the pool has none */

	struct kmag_level {
		struct kmag_shadow shadow; /* of any other stack */
		struct kmag_stack stack;
		unsigned int busy; /* from kmag_nesting(), while a call is on the slow path */
	} levels[2];

	u64 stale[1 << KMAG_STALE_BITS]; /* frames that looked alive and were not */

	local64_t unchained[KMAG_NR_UNCHAINED];
	local64_t missed; /* hand-offs, and calls that may have been beneath a chosen function */
	local64_t counts[]; /* of each node */
};

struct kmag_chains {
	struct kmag_tree tree;
	struct kmag_shadow_pool *pool;
	const char *under; /* globs, or NULL to count all */
	unsigned long return_hooks[2]; /* what other tracers put in place of return addresses */
	struct kmag_chain_cpu *cpus[]; /* NULL outside the mask */
};

/* The hooked recording's. */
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
