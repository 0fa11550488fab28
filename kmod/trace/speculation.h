/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A speculation, as in DTrace, holds events back until it is known whether they are wanted. It
 * belongs to a task and not to a CPU, since the task may sleep and move meanwhile.
 */
#ifndef KMAG_TRACE_SPECULATION_H
#define KMAG_TRACE_SPECULATION_H

#include <linux/sizes.h>
#include <linux/types.h>

#define KMAG_BLOCK_SIZE SZ_8K

struct kmag_block {
	struct kmag_block *next;
	size_t used;
	char events[KMAG_BLOCK_SIZE - 2 * sizeof(long)];
};

/* The memory that all speculations share. */
struct kmag_block_pool {
	struct kmag_block *blocks;
	unsigned long *taken; /* a bit for each block */
	unsigned int nr;
};

/* A zeroed one is empty. */
struct kmag_speculation {
	struct kmag_block *first, *last;
	unsigned int nr_blocks;
};

int kmag_block_pool_init(struct kmag_block_pool *pool, size_t bytes);
void kmag_block_pool_destroy(struct kmag_block_pool *pool);

/* These take no lock, and may run in any context. */
void *kmag_speculation_grow(struct kmag_speculation *spec, struct kmag_block_pool *pool,
			    size_t max_bytes);
void kmag_speculation_release(struct kmag_speculation *spec, struct kmag_block_pool *pool);

/* Returns NULL if the pool is used up, or @spec has had its share of it. */
static inline void *kmag_speculation_reserve(struct kmag_speculation *spec,
					     struct kmag_block_pool *pool, size_t max_bytes)
{
	struct kmag_block *block = spec->last;

	if (likely(block && block->used + max_bytes <= sizeof(block->events)))
		return block->events + block->used;
	return kmag_speculation_grow(spec, pool, max_bytes);
}

static inline void kmag_speculation_commit(struct kmag_speculation *spec, size_t size)
{
	spec->last->used += size;
}

#endif
