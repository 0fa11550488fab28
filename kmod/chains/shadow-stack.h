/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A shadow stack lists the hooked calls that may be in progress on one real stack.
 *
 * Returns are not hooked, so the newest frames may be dead: their calls may have returned.
 *
 * Tasks share a fixed pool of shadows. A task whose shadow was evicted, or that ran without
 * being counted, gets a fresh one, which the unwinder fills.
 */
#ifndef KMAG_CHAINS_SHADOW_STACK_H
#define KMAG_CHAINS_SHADOW_STACK_H

#include <kmag/format.h>
#include <linux/sched.h>

struct kmag_frame {
	unsigned long slot; /* see unwind/unwind.h */
	u32 site; /* the low 32 bits of the return address */
	u32 node;
};

/* The slot of the root frame, which lies above every stack. */
#define KMAG_NO_SLOT ULONG_MAX

struct kmag_shadow {
	unsigned long top; /* the top of the real stack */
	unsigned long size;
	struct kmag_frame *newest;
	bool fresh; /* the unwinder has yet to fill it */
	bool of_task; /* the real stack is a task's */

	/* Only for shadows in the pool. */
	const struct task_struct *task;
	unsigned int users; /* holds by CPUs; it is not evicted while there are any */
	u32 asleep_in; /* the node in which the task sleeps, or KMAG_ROOT */

	struct kmag_frame frames[1 + KMAG_CHAIN_DEPTH]; /* the first is the root */
};

static __always_inline bool kmag_shadow_covers(const struct kmag_shadow *shadow, unsigned long sp)
{
	return shadow->top - 1 - sp < shadow->size;
}

/* The newest frame that lies above @sp. The calls of newer frames have returned. */
static __always_inline struct kmag_frame *kmag_shadow_above(const struct kmag_shadow *shadow,
							    unsigned long sp)
{
	struct kmag_frame *frame = shadow->newest;

	while (frame->slot <= sp)
		frame--;
	return frame;
}

/* Is there no room for a frame beneath @frame? */
static __always_inline bool kmag_shadow_ends_at(const struct kmag_shadow *shadow,
						const struct kmag_frame *frame)
{
	return frame == &shadow->frames[KMAG_CHAIN_DEPTH];
}

static __always_inline void kmag_shadow_push(struct kmag_shadow *shadow, struct kmag_frame *parent,
					     unsigned long slot, u32 site, u32 node)
{
	parent[1].slot = slot;
	/* WRITE_ONCE() keeps the compiler from first packing site and node into one register. */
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

/* Callers of the functions that take a task or a shadow have interrupts off. */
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
