// SPDX-License-Identifier: GPL-2.0-only
/*
 * An arena allocator for a snapshot's edges and names.
 *
 * A snapshot has thousands of them, and allocates them under kmag_lock while the slab allocator
 * may itself be hooked. The arena takes a few large blocks instead.
 */
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "base/arena.h"
#include "base/memory.h"

struct kmag_arena_block {
	struct kmag_arena_block *older;
	char bytes[];
};

/* Returns zeroed memory, or NULL. */
void *kmag_arena_alloc(struct kmag_arena *arena, size_t size)
{
	size = ALIGN(size, sizeof(long));
	if (size > arena->room) {
		struct kmag_arena_block *block;
		size_t room = max_t(size_t, size, SZ_32K - sizeof(*block));

		block = kmag_snapshot_alloc(1, struct_size(block, bytes, room));
		if (!block)
			return NULL;
		block->older = arena->newest;
		arena->newest = block;
		arena->room = room;
	}
	arena->room -= size;
	return arena->newest->bytes + arena->room;
}

void kmag_arena_free(struct kmag_arena *arena)
{
	struct kmag_arena_block *block, *older;

	for (block = arena->newest; block; block = older) {
		older = block->older;
		kvfree(block);
		cond_resched();
	}
}
