/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Per-CPU copies of what the fast paths of chains read on every call. On x86-64 they are
 * reached relative to %gs, which costs no register. The task switch and the slow path update
 * them.
 */
#ifndef KMAG_KMOD_CHAINS_FASTPATH_CACHE_H
#define KMAG_KMOD_CHAINS_FASTPATH_CACHE_H

#include <linux/percpu.h>

#include "chains/call-ring.h"
#include "chains/chain-tree.h"
#include "chains/shadow-stack.h"

struct kmag_fastpath_cache {
	/* The shadow to try; never NULL. While a table is active, its real stack may be read. */
	struct kmag_shadow *recent[KMAG_NR_CONTEXTS];
	struct kmag_buckets buckets;
	local64_t *counts; /* this CPU's count of each node */
	struct kmag_ring *ring; /* NULL unless this is a flight recording */
};

DECLARE_PER_CPU(struct kmag_fastpath_cache, kmag_fastpath);

/* A shadow stack without frames, which sends every call to the slow path. */
extern struct kmag_shadow kmag_no_shadow;

/* Set up the cache of @cpu, which is this CPU or an offline one. */
static inline void kmag_fastpath_init(int cpu, const struct kmag_buckets *buckets,
				      local64_t *counts, struct kmag_ring *ring)
{
	struct kmag_fastpath_cache *cache = per_cpu_ptr(&kmag_fastpath, cpu);
	int i;

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		cache->recent[i] = &kmag_no_shadow;
	cache->buckets = *buckets;
	cache->counts = counts;
	cache->ring = ring;
}

/* Try @shadow for the next calls in @context. With NULL or a fresh one, they take the slow path. */
static inline void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow)
{
	if (!shadow || shadow->fresh)
		shadow = &kmag_no_shadow;
	raw_cpu_write(kmag_fastpath.recent[context], shadow);
}

#endif
