// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hash table of bitmaps. A block that finds no free slot is not watched: to report all of its
 * objects instead would fill the buffer with the whole machine's allocations.
 */
#include <linux/hash.h>

#include "trace/slab-watch.h"

#define KMAG_WATCH_PROBES 8

/* The slot of @block, or the free slot that it would get, or NULL if there is neither. */
static struct kmag_watch_slot *kmag_watch_find(struct kmag_slab_watch *watch, unsigned long block)
{
	unsigned int i, first = hash_long(block, KMAG_WATCH_BITS);

	for (i = 0; i < KMAG_WATCH_PROBES; i++) {
		struct kmag_watch_slot *slot =
			&watch->slots[(first + i) % ARRAY_SIZE(watch->slots)];
		unsigned long owner = READ_ONCE(slot->block);

		if (!owner || owner == block)
			return slot;
	}
	return NULL;
}

void __kmag_watch_add(struct kmag_slab_watch *watch, unsigned long addr)
{
	unsigned long word = addr / sizeof(long), block = BIT_WORD(word);
	struct kmag_watch_slot *slot;

	/* Another CPU may claim a free slot first, for this block or for another. */
	while ((slot = kmag_watch_find(watch, block)) && READ_ONCE(slot->block) != block)
		cmpxchg(&slot->block, 0, block);
	if (!slot) {
		WRITE_ONCE(watch->overflowed, true);
		return;
	}
	/* Most addresses are captured again and again, so avoid dirtying shared cache lines. */
	if (!test_bit(kmag_watch_page(addr), watch->pages))
		set_bit(kmag_watch_page(addr), watch->pages);
	if (!test_bit(word % BITS_PER_LONG, &slot->words))
		set_bit(word % BITS_PER_LONG, &slot->words);
}

/* Stop watching the @size bytes at @addr. Returns whether any of them was watched. */
bool kmag_watch_take(struct kmag_slab_watch *watch, unsigned long addr, size_t size)
{
	unsigned long word, last = (addr + size - 1) / sizeof(long);
	bool watched = false;

	for (word = addr / sizeof(long); word <= last; word++) {
		struct kmag_watch_slot *slot = kmag_watch_find(watch, BIT_WORD(word));
		unsigned long end = min(last, word | (BITS_PER_LONG - 1)), words = 0;

		if (slot && READ_ONCE(slot->block) == BIT_WORD(word))
			words = READ_ONCE(slot->words) &
				GENMASK(end % BITS_PER_LONG, word % BITS_PER_LONG);
		for (; words; words &= words - 1) {
			clear_bit(__ffs(words), &slot->words);
			watched = true;
		}
		word = end;
	}
	return watched;
}
