/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * vmalloc, relay and the kernel's probes take page after page, and would sooner have
 * processes killed than fail. So whatever can be large is added up and checked first.
 */
#ifndef KMAG_BASE_MEMORY_H
#define KMAG_BASE_MEMORY_H

#include <kmag/device.h>
#include <linux/gfp.h>
#include <linux/sched.h>

/* For small objects of which there can be very many: no process is killed for these. */
#define KMAG_GFP_MAYFAIL (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* For a loop over the tree of chains, which can have 16 million nodes. */
static inline void kmag_resched_at(unsigned long i)
{
	if (i % 1024 == 0)
		cond_resched();
}

bool kmag_memory_allows(struct kmag_budget *budget, u64 bytes);
void *kmag_snapshot_alloc(size_t nr, size_t size);
void kmag_zero(void *start, size_t size);

#endif
