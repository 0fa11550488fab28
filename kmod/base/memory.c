// SPDX-License-Identifier: GPL-2.0-only
/* Checks large allocations against the memory that is available. */
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"

/* si_mem_available(), less the pages that only movable allocations can use. */
static u64 kmag_memory_available(void)
{
	long pages = si_mem_available() - global_zone_page_state(NR_FREE_CMA_PAGES);
	int node;

	for_each_online_node(node) {
		struct zone *movable = &NODE_DATA(node)->node_zones[ZONE_MOVABLE];

		pages -= zone_page_state(movable, NR_FREE_PAGES) +
			 zone_page_state(movable, NR_ZONE_ACTIVE_FILE) +
			 zone_page_state(movable, NR_ZONE_INACTIVE_FILE);
	}
	return (u64)max(pages, 0L) << PAGE_SHIFT;
}

/*
 * May a recording allocate @bytes more? It gets half of the available memory, which leaves the
 * rest for the system and for the snapshot. @budget receives both figures.
 */
bool kmag_memory_allows(struct kmag_budget *budget, u64 bytes)
{
	budget->needed = bytes;
	budget->allowed = kmag_memory_available() / 2;
	return budget->needed <= budget->allowed;
}

/*
 * Like kvcalloc(). A snapshot may use all available memory, since the counts are lost without
 * it.
 */
void *kmag_snapshot_alloc(size_t nr, size_t size)
{
	size_t bytes = array_size(nr, size);

	if (bytes > kmag_memory_available())
		return NULL;
	/* kvzalloc() refuses 2 GiB or more, and the counts of thousands of CPUs need that much. */
	return bytes > INT_MAX ? vzalloc(bytes) : kvzalloc(bytes, GFP_KERNEL | __GFP_NOWARN);
}

/* Zero a large block, and let other tasks run meanwhile. */
void kmag_zero(void *start, size_t size)
{
	size_t done;

	for (done = 0; done < size; done += SZ_1M) {
		memset(start + done, 0, min_t(size_t, size - done, SZ_1M));
		cond_resched();
	}
}
