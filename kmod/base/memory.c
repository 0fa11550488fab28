// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"

/* si_mem_available() includes pages that only movable allocations can have. */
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

/* May a recording take @bytes more? The other half is for the machine, and for the snapshot. */
bool kmag_memory_allows(struct kmag_budget *budget, u64 bytes)
{
	budget->needed = bytes;
	budget->allowed = kmag_memory_available() / 2;
	return budget->needed <= budget->allowed;
}

/* Like kvcalloc(). A snapshot may take all that is available, or its counts would be lost. */
void *kmag_snapshot_alloc(size_t nr, size_t size)
{
	size_t bytes = array_size(nr, size);

	if (bytes > kmag_memory_available())
		return NULL;
	/* kvzalloc() refuses 2 GiB, which the counts of thousands of CPUs take. */
	return bytes > INT_MAX ? vzalloc(bytes) : kvzalloc(bytes, GFP_KERNEL | __GFP_NOWARN);
}

/* memset() for a block so large that other tasks must run in between. */
void kmag_zero(void *start, size_t size)
{
	size_t done;

	for (done = 0; done < size; done += SZ_1M) {
		memset(start + done, 0, min_t(size_t, size - done, SZ_1M));
		cond_resched();
	}
}
