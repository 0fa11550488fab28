// SPDX-License-Identifier: GPL-2.0-only
#include "util/keymap.h"

static u32 *slot_of(const struct keymap *map, const struct key *key)
{
	u64 hash = 0;

	for (size_t i = 0; i < ARRAY_SIZE(key->word); i++) {
		hash = (hash ^ key->word[i]) * 0x9e3779b97f4a7c15ULL;
		hash ^= hash >> 32;
	}
	for (;; hash++) {
		u32 *slot = &map->slots[hash & (map->nr_slots - 1)];

		if (!*slot || memcmp(&map->keys.at[*slot - 1], key, sizeof(*key)) == 0)
			return slot;
	}
}

/* Returns the key's number, or NONE. */
u32 keymap_find(const struct keymap *map, struct key key)
{
	return map->nr_slots ? *slot_of(map, &key) - 1 : NONE;
}

static void grow(struct keymap *map)
{
	if (map->nr_slots > NONE / 2)
		out_of_memory();
	free(map->slots);
	map->nr_slots = map->nr_slots ? map->nr_slots * 2 : 64;
	map->slots = xcalloc(map->nr_slots, sizeof(*map->slots));
	for (u32 i = 0; i < map->keys.nr; i++)
		*slot_of(map, &map->keys.at[i]) = i + 1;
}

/* Adds the key if it is new, and returns its number. A new key gets the previous key count. */
u32 keymap_add(struct keymap *map, struct key key)
{
	u32 *slot;

	if (map->keys.nr >= map->nr_slots / 2)
		grow(map);
	slot = slot_of(map, &key);
	if (!*slot) {
		vec_push(&map->keys, key);
		*slot = map->keys.nr;
	}
	return *slot - 1;
}

void keymap_free(struct keymap *map)
{
	free(map->keys.at);
	free(map->slots);
	*map = (struct keymap){};
}
