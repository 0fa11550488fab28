/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tasks share a fixed pool of shadow stacks. A task whose shadow was evicted, or that ran
 * without being counted, gets a fresh one, which the unwinder fills.
 *
 * Callers of kmag_shadow_pool_get() and kmag_shadow_pool_forget() have interrupts off.
 */
#ifndef KMAG_KMOD_CHAINS_SHADOW_POOL_H
#define KMAG_KMOD_CHAINS_SHADOW_POOL_H

#include <linux/sched/task_stack.h>

#include "chains/shadow-stack.h"

struct kmag_task_shadow {
	struct kmag_shadow shadow;
	atomic_t users; /* holds by CPUs, which prevent eviction; always 0 outside of the pool */
	u32 asleep_in; /* the node in which the task sleeps, or KMAG_ROOT */
	bool may_be_evicted; /* the task may have had an earlier shadow with calls in progress */
};

static inline void kmag_task_shadow_init(struct kmag_task_shadow *own,
					 const struct task_struct *task)
{
	kmag_shadow_init(&own->shadow, (unsigned long)task_stack_page(task) + THREAD_SIZE,
			 THREAD_SIZE, true);
}

/* Give up the hold of kmag_shadow_pool_get(). */
static inline void kmag_shadow_pool_put(struct kmag_task_shadow *own)
{
	/* Pairs with kmag_way_is_unused(), so that the next task's writes come after ours. */
	atomic_fetch_dec_release(&own->users);
}

struct kmag_shadow_pool;

size_t kmag_shadow_pool_bytes(void);
struct kmag_shadow_pool *kmag_shadow_pool_create(void);
void kmag_shadow_pool_destroy(struct kmag_shadow_pool *pool);
void kmag_shadow_pool_clear(struct kmag_shadow_pool *pool);
struct kmag_task_shadow *kmag_shadow_pool_get(struct kmag_shadow_pool *pool,
					      const struct task_struct *task);
void kmag_shadow_pool_forget(struct kmag_shadow_pool *pool, const struct task_struct *task);
u32 kmag_shadow_pool_asleep_in(struct kmag_shadow_pool *pool, const struct task_struct *task);

#endif
