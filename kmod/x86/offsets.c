// SPDX-License-Identifier: GPL-2.0-only
/* Constants for the trampolines. Kbuild turns this into offsets.h, and does not link it. */
#include <asm/ftrace.h>
#include <linux/kbuild.h>
#include <linux/preempt.h>

#include "base/key.h"
#include "chains/fastpath-cache.h"
#include "count/edge-table.h"

static_assert(KMAG_CALLEE_BIAS == MCOUNT_INSN_SIZE);
static_assert(KMAG_STEP_CALL == 0 && sizeof(struct kmag_ring_entry) == 8);
static_assert(offsetof(struct kmag_link, kind) == offsetof(struct kmag_link, gap) + 3);

static void __used kmag_offsets(void)
{
	DEFINE(CONTEXT_TASK, KMAG_TASK);
	DEFINE(CONTEXT_SOFTIRQ, KMAG_SOFTIRQ);
	DEFINE(CONTEXT_HARDIRQ, KMAG_HARDIRQ);
	DEFINE(CONTEXT_NMI, KMAG_NMI);
	DEFINE(IN_SOFTIRQ, SOFTIRQ_OFFSET);
	DEFINE(IN_HARDIRQ, HARDIRQ_MASK);
	DEFINE(IN_NMI, NMI_MASK);
	DEFINE(PREEMPT_COUNT_OFFSET, KMAG_PREEMPT_COUNT_OFFSET);

	DEFINE(CONTEXT_SHIFT, KMAG_CONTEXT_SHIFT);
	DEFINE(SITE_SHIFT, KMAG_SITE_SHIFT);
	DEFINE(HASH_FACTOR, KMAG_HASH_FACTOR);
	DEFINE(HASH_SHIFT, KMAG_HASH_SHIFT);
	OFFSET(SLOT_KEY, kmag_table, slots[0].key);
	OFFSET(SLOT_CALLS, kmag_table, slots[0].calls);

	OFFSET(CACHE_RECENT, kmag_fastpath_cache, recent);
	OFFSET(CACHE_HEADS, kmag_fastpath_cache, buckets.heads);
	OFFSET(CACHE_MASK, kmag_fastpath_cache, buckets.mask);
	OFFSET(CACHE_COUNTS, kmag_fastpath_cache, counts);
	OFFSET(CACHE_RING, kmag_fastpath_cache, ring);
	OFFSET(SHADOW_TOP, kmag_shadow, top);
	OFFSET(SHADOW_NEWEST, kmag_shadow, newest);
	OFFSET(SHADOW_LAST, kmag_shadow, last);
	OFFSET(SHADOW_FRAMES, kmag_shadow, frames);
	DEFINE(FRAME_BYTES, sizeof(struct kmag_frame));
	OFFSET(FRAME_SLOT, kmag_frame, slot);
	OFFSET(FRAME_SITE, kmag_frame, site);
	OFFSET(FRAME_NODE, kmag_frame, node);
	OFFSET(LINK_KEY, kmag_link, key);
	OFFSET(LINK_GAP, kmag_link, gap);
	DEFINE(SYSCALL_GAP, KMAG_LINK_SYSCALL << 8 * (offsetof(struct kmag_link, flags) -
						      offsetof(struct kmag_link, gap)));
	OFFSET(LINK_NODE, kmag_link, node);
	OFFSET(LINK_NEXT, kmag_link, next);
	OFFSET(LINK_STACK, kmag_link, stack);

	DEFINE(FIRST_NODE, KMAG_FIRST_NODE);
	OFFSET(RING_HEAD, kmag_ring, head);
	OFFSET(RING_MASK, kmag_ring, mask);
	OFFSET(RING_MODE, kmag_ring, mode);
	OFFSET(RING_WHAT, kmag_ring, entries[0].what);
	OFFSET(RING_TIME, kmag_ring, entries[0].time);
	DEFINE(RING_STEP_SHIFT, __builtin_ctzl(KMAG_RING_STEP));
	DEFINE(ENTRY_VOID, KMAG_ENTRY_VOID);
	DEFINE(ENTRY_SHIFT, KMAG_ENTRY_SHIFT);
}
