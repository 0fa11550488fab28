/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_BASE_ARENA_H
#define KMAG_BASE_ARENA_H

#include <linux/types.h>

/* Small objects that are freed together. All zero is empty. */
struct kmag_arena {
	struct kmag_arena_block *newest;
	size_t room; /* at the start of its bytes */
};

void *kmag_arena_alloc(struct kmag_arena *arena, size_t size);
void kmag_arena_free(struct kmag_arena *arena);

#endif
