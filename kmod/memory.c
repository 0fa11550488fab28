// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "memory.h"

static u64 kmag_memory_available(void)
{
	return (u64)si_mem_available() << PAGE_SHIFT;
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
	if (array_size(nr, size) > kmag_memory_available())
		return NULL;
	return kvcalloc(nr, size, GFP_KERNEL | __GFP_NOWARN);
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
