/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Large allocations. vmalloc, relay and the kernel's probes allocate page by page, and invoke
 * the OOM killer rather than fail. So kmag adds up whatever can be large, and checks it first.
 */
#ifndef KMAG_BASE_MEMORY_H
#define KMAG_BASE_MEMORY_H

#include <kmag/device.h>
#include <linux/gfp.h>
#include <linux/sched.h>

/* For small objects that can be very many: fail rather than invoke the OOM killer. */
#define KMAG_GFP_MAYFAIL (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* Reschedule now and then in a loop over the tree of chains, which can have 16 million nodes. */
static inline void kmag_resched_at(unsigned long i)
{
	if (i % 1024 == 0)
		cond_resched();
}

bool kmag_memory_allows(struct kmag_budget *budget, u64 bytes);
void *kmag_snapshot_alloc(size_t nr, size_t size);
void kmag_zero(void *start, size_t size);

#endif
