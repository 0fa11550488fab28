// SPDX-License-Identifier: GPL-2.0-only
/* Updates the per-CPU cache of the chains' fast path. */
#include "chains/fastpath-cache.h"

DEFINE_PER_CPU(struct kmag_fastpath_cache, kmag_fastpath);

/* A shadow stack without frames, which sends every call to the slow path. */
static struct kmag_shadow kmag_no_shadow = { .newest = kmag_no_shadow.frames,
					     .frames[0].slot = KMAG_NO_SLOT };

/*
 * Forget the cached shadows of @cpu, which is this CPU or an offline one, and cache @buckets
 * and @counts.
 */
void kmag_fastpath_reset(int cpu, const struct kmag_buckets *buckets, local64_t *counts)
{
	struct kmag_fastpath_cache *cache = per_cpu_ptr(&kmag_fastpath, cpu);
	int i;

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		cache->recent[i] = &kmag_no_shadow;
	cache->buckets = *buckets;
	cache->counts = counts;
}

/* Try @shadow first for the next calls in @context. With NULL, they all take the slow path. */
void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow)
{
	this_cpu_ptr(&kmag_fastpath)->recent[context] = shadow ?: &kmag_no_shadow;
}
