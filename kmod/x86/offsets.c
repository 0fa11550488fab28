// SPDX-License-Identifier: GPL-2.0-only
/* Constants for trampoline.S. Kbuild turns this into offsets.h, and does not link it. */
#include <asm/ftrace.h>
#include <linux/kbuild.h>
#include <linux/preempt.h>

#include "base/key.h"
#include "count/edge-table.h"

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

	DEFINE(HOOK_SIZE, MCOUNT_INSN_SIZE);
	DEFINE(CONTEXT_SHIFT, KMAG_CONTEXT_SHIFT);
	DEFINE(SITE_SHIFT, KMAG_SITE_SHIFT);
	DEFINE(HASH_FACTOR, KMAG_HASH_FACTOR);
	DEFINE(HASH_SHIFT, KMAG_HASH_SHIFT);
	OFFSET(SLOT_KEY, kmag_table, slots[0].key);
	OFFSET(SLOT_CALLS, kmag_table, slots[0].calls);
}
