// SPDX-License-Identifier: GPL-2.0-only
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "trace/speculation.h"

/* A speculation is copied to the ring with interrupts off, so it must not be large. */
#define KMAG_BLOCKS_MAX (SZ_1M / KMAG_BLOCK_SIZE)

/* The caller calls kmag_block_pool_destroy() even if this fails. */
int kmag_block_pool_init(struct kmag_block_pool *pool, size_t bytes)
{
	pool->nr = bytes / KMAG_BLOCK_SIZE;
	pool->blocks = kvcalloc(pool->nr, sizeof(*pool->blocks), GFP_KERNEL);
	pool->taken = bitmap_zalloc(pool->nr, GFP_KERNEL);
	return pool->blocks && pool->taken ? 0 : -ENOMEM;
}

void kmag_block_pool_destroy(struct kmag_block_pool *pool)
{
	bitmap_free(pool->taken);
	kvfree(pool->blocks);
}

static struct kmag_block *kmag_block_take_from(struct kmag_block_pool *pool, unsigned int i)
{
	for_each_clear_bit_from(
		i, pool->taken,
		pool->nr) if (!test_and_set_bit_lock(i, pool->taken)) return &pool->blocks[i];
	return NULL;
}

/* Each CPU starts its search in another place, and so mostly gets the blocks that it had last. */
static struct kmag_block *kmag_block_take(struct kmag_block_pool *pool)
{
	return kmag_block_take_from(pool, raw_smp_processor_id() * pool->nr / nr_cpu_ids) ?:
		       kmag_block_take_from(pool, 0);
}

void *kmag_speculation_grow(struct kmag_speculation *spec, struct kmag_block_pool *pool,
			    size_t max_bytes)
{
	struct kmag_block *block;

	if (max_bytes > sizeof(block->events) || spec->nr_blocks == KMAG_BLOCKS_MAX)
		return NULL;
	block = kmag_block_take(pool);
	if (!block)
		return NULL;
	block->next = NULL;
	block->used = 0;
	*(spec->last ? &spec->last->next : &spec->first) = block;
	spec->last = block;
	spec->nr_blocks++;
	return block->events;
}

/* Forget the events of @spec. */
void kmag_speculation_release(struct kmag_speculation *spec, struct kmag_block_pool *pool)
{
	struct kmag_block *block, *next;

	for (block = spec->first; block; block = next) {
		next = block->next;
		clear_bit_unlock(block - pool->blocks, pool->taken);
	}
	*spec = (struct kmag_speculation){};
}
