/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Numbers keys 0, 1, 2... in order of arrival, so that their values can live in
 * a VEC beside the map. A key is a few words; interned strings fit by address.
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
	u32 *slots; /* a key's number plus 1, or 0 */
	u32 nr_slots;
};

u32 keymap_find(const struct keymap *map, struct key key);
u32 keymap_add(struct keymap *map, struct key key);
void keymap_free(struct keymap *map);

#endif
