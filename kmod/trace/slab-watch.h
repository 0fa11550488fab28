/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Remembers the addresses that a trace has captured, so that their release by the slab allocator
 * can be told from the millions of others.
 */
#ifndef KMAG_TRACE_SLAB_WATCH_H
#define KMAG_TRACE_SLAB_WATCH_H

#include <linux/mm.h>

#define KMAG_WATCH_BITS 17
#define KMAG_WATCH_PAGES (1 << 20)

/* The watched words of one aligned block of BITS_PER_LONG words. */
struct kmag_watch_slot {
	unsigned long block; /* its number, or 0 while the slot is free; it never changes again */
	unsigned long words;
};

struct kmag_slab_watch {
	/* The pages that have ever held a watched word, by their number modulo the size. */
	DECLARE_BITMAP(pages, KMAG_WATCH_PAGES);
	struct kmag_watch_slot slots[1 << KMAG_WATCH_BITS];
	bool overflowed; /* some address found no slot */
};

/* These take no lock, and may run in any context. */
void __kmag_watch_add(struct kmag_slab_watch *watch, unsigned long addr);
bool kmag_watch_take(struct kmag_slab_watch *watch, unsigned long addr, size_t size);

static inline unsigned int kmag_watch_page(unsigned long addr)
{
	return addr / PAGE_SIZE % KMAG_WATCH_PAGES;
}

/* A quick test that rules out nearly all objects: may any of the @size bytes at @addr be watched? */
static __always_inline bool kmag_watch_may_cover(const struct kmag_slab_watch *watch,
						 unsigned long addr, size_t size)
{
	unsigned long end = addr + size;

	do {
		if (unlikely(test_bit(kmag_watch_page(addr), watch->pages)))
			return true;
		addr = (addr | ~PAGE_MASK) + 1;
	} while (unlikely(addr < end));
	return false;
}

/* Watch each of @words that points into the linear map, where all slabs lie. */
static inline void kmag_watch_add(struct kmag_slab_watch *watch, const u64 *words, const u64 *end)
{
	for (; words < end; words++)
		if (*words >= PAGE_OFFSET && *words < (unsigned long)high_memory)
			__kmag_watch_add(watch, *words);
}

#endif
