/* SPDX-License-Identifier: GPL-2.0-only */
/* An arena: many small objects that are freed together. */
#ifndef KMAG_BASE_ARENA_H
#define KMAG_BASE_ARENA_H

#include <linux/types.h>

/* A zeroed arena is empty. */
struct kmag_arena {
	struct kmag_arena_block *newest;
	size_t room; /* free bytes at the start of the newest block */
};

void *kmag_arena_alloc(struct kmag_arena *arena, size_t size);
void kmag_arena_free(struct kmag_arena *arena);

#endif
