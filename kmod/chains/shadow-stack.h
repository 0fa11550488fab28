/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Shadow stacks: for a real stack, the hooked calls that may be running on it.
 *
 * Nothing tells when a function returns, so the newest frames may be dead.
 *
 * Tasks share a fixed pool. One that lost its shadow, or ran unseen, gets a fresh
 * one, which the unwinder fills.
 */
#ifndef KMAG_CHAINS_SHADOW_STACK_H
#define KMAG_CHAINS_SHADOW_STACK_H

#include <kmag/format.h>
#include <linux/sched.h>

struct kmag_frame {
	unsigned long slot; /* see unwind.h */
	u32 site; /* the low half of that address */
	u32 node;
};

/* The root's, which lies above every stack. */
#define KMAG_NO_SLOT ULONG_MAX

struct kmag_shadow {
	unsigned long top; /* of the real stack */
	unsigned long size;
	struct kmag_frame *newest;
	bool fresh;
	bool of_task;

	/* In the pool. */
	const struct task_struct *task;
	unsigned int users;
	u32 asleep_in; /* the node, while the task sleeps */

	struct kmag_frame frames[1 + KMAG_CHAIN_DEPTH]; /* the first is the root */
};

static __always_inline bool kmag_shadow_covers(const struct kmag_shadow *shadow, unsigned long sp)
{
	return shadow->top - 1 - sp < shadow->size;
}

/* The newest frame that lies above @sp. The others have returned. */
static __always_inline struct kmag_frame *kmag_shadow_above(const struct kmag_shadow *shadow,
							    unsigned long sp)
{
	struct kmag_frame *frame = shadow->newest;

	while (frame->slot <= sp)
		frame--;
	return frame;
}

static __always_inline bool kmag_shadow_ends_at(const struct kmag_shadow *shadow,
						const struct kmag_frame *frame)
{
	return frame == &shadow->frames[KMAG_CHAIN_DEPTH];
}

static __always_inline void kmag_shadow_push(struct kmag_shadow *shadow, struct kmag_frame *parent,
					     unsigned long slot, u32 site, u32 node)
{
	parent[1].slot = slot;
	/* Or else the compiler would first pack the two halves in a register. */
	WRITE_ONCE(parent[1].site, site);
	parent[1].node = node;
	shadow->newest = parent + 1;
}

static __always_inline bool kmag_frame_has_site(const struct kmag_frame *frame, unsigned long site)
{
	return frame->site == (u32)site;
}

void kmag_shadow_init(struct kmag_shadow *shadow, unsigned long top, unsigned long size,
		      bool of_task);
void kmag_shadow_init_task(struct kmag_shadow *shadow, const struct task_struct *task);

/* Callers have interrupts off. */
struct kmag_shadow_pool;

size_t kmag_shadow_pool_bytes(void);
struct kmag_shadow_pool *kmag_shadow_pool_create(void);
void kmag_shadow_pool_destroy(struct kmag_shadow_pool *pool);
void kmag_shadow_pool_clear(struct kmag_shadow_pool *pool);
struct kmag_shadow *kmag_shadow_pool_get(struct kmag_shadow_pool *pool,
					 const struct task_struct *task);
void kmag_shadow_pool_put(struct kmag_shadow_pool *pool, struct kmag_shadow *shadow);
void kmag_shadow_pool_forget(struct kmag_shadow_pool *pool, const struct task_struct *task);
u32 kmag_shadow_pool_asleep_in(struct kmag_shadow_pool *pool, const struct task_struct *task);

#endif
