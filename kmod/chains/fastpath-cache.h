/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Per-CPU copies of what x86/chain-fastpath.c reads on every call. It reaches them relative to
 * %gs, and so spends no register on a pointer. The task switch and the slow path update them.
 */
#ifndef KMAG_CHAINS_FASTPATH_CACHE_H
#define KMAG_CHAINS_FASTPATH_CACHE_H

#include <linux/percpu.h>

#include "chains/chain-tree.h"
#include "chains/shadow-stack.h"

#ifdef CONFIG_X86_64

struct kmag_fastpath_cache {
	struct kmag_shadow *recent[KMAG_NR_CONTEXTS]; /* the shadow to try first; never NULL */
	struct kmag_buckets buckets;
	local64_t *counts; /* this CPU's count of each node */
};

DECLARE_PER_CPU(struct kmag_fastpath_cache, kmag_fastpath);

void kmag_fastpath_reset(int cpu, const struct kmag_buckets *buckets, local64_t *counts);
void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow);

#else

/* Other architectures have no fast path: every call takes kmag_chain_slowpath(). */
static inline void kmag_fastpath_reset(int cpu, const struct kmag_buckets *buckets,
				       local64_t *counts)
{
}

static inline void kmag_fastpath_set_shadow(enum kmag_context context, struct kmag_shadow *shadow)
{
}

#endif

#endif
