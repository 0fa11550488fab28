/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash table that numbers its keys 0, 1, 2... as they are added, so that the caller can keep the
 * values in a VEC. A key is up to three words; use an interned string's address as one.
 */
#ifndef KMAG_UTIL_KEYMAP_H
#define KMAG_UTIL_KEYMAP_H

#include "util/base.h"

struct key {
	u64 word[3];
};

#define KEY(...) ((struct key){ { __VA_ARGS__ } })
#define KEY_PAIR(high, low) ((u64)(high) << 32 | (u32)(low))
#define KEY_PTR(pointer) ((u64)(uintptr_t)(pointer))

/* A zeroed keymap is empty. */
struct keymap {
	VEC(struct key) keys;
	u32 *slots; /* open addressing: a key's number plus 1, or 0 if free */
	u32 nr_slots;
};

u32 keymap_find(const struct keymap *map, struct key key);
u32 keymap_add(struct keymap *map, struct key key);
void keymap_free(struct keymap *map);

#endif
