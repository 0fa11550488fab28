// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ftrace callback that counts pairs. It runs on entry to every hooked function.
 *
 * It calls nothing traceable, so it needs no recursion lock; "make lint" checks that in the
 * machine code. Every instruction here shows in "make bench".
 */
#include <linux/percpu.h>
#include <linux/preempt.h>

#include "base/key.h"
#include "count/callback.h"
#include "count/irq-context.h"
#include "count/livepatch.h"

/* Not inlined, or kmag_hook_miss() would save registers even when there is no live patch. */
static noinline void kmag_hook_patched(u64 key, unsigned long site, struct kmag_table *table)
{
	unsigned long ip = kmag_key_callee(key), callee = kmag_counted_callee(ip, site);

	if (callee)
		kmag_table_count_slow(table, key + kmag_insns_between(ip, callee));
}

static __always_inline void kmag_hook_slow(u64 key, unsigned long site, struct kmag_table *table)
{
	if (unlikely(!kmag_key_fits(site)))
		key = kmag_key_without_site(key, site);
	if (kmag_has_patches())
		kmag_hook_patched(key, site, table);
	else
		kmag_table_count_slow(table, key);
}

/* The call is one of an interrupt's first or last, or the first one after an interrupt. */
static noinline void kmag_hook_diverted(u64 key, unsigned long site)
{
	enum kmag_context context = kmag_key_context(key);
	unsigned long ip = kmag_key_callee(key);
	struct kmag_table *table = kmag_table_for_call(ip, &context);

	if (table)
		kmag_hook_slow(kmag_key(site, ip, context), site, table);
}

/* The slow path. It enables preemption itself, so the fast path can jump here and save nothing. */
static noinline void kmag_hook_miss(u64 key, unsigned long site, struct kmag_table *table)
{
	if (kmag_is_diversion(table))
		kmag_hook_diverted(key, site);
	else
		kmag_hook_slow(key, site, table);
	preempt_enable_notrace();
}

static __always_inline void kmag_hook_count(unsigned long ip, unsigned long site,
					    enum kmag_context context)
{
	struct kmag_table *table = raw_cpu_read(kmag_active_table[context]);

	if (likely(table)) {
		u64 key = kmag_key(site, ip, context);

		if (!kmag_table_count_fast(table, key)) {
			kmag_hook_miss(key, site, table);
			return;
		}
	}
	preempt_enable_notrace();
}

void kmag_hook_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *regs)
{
	preempt_disable_notrace();

	/*
	 * Each context has an inlined copy, in which its table pointer and key bits are
	 * constants.
	 */
	if (likely(in_task()))
		kmag_hook_count(ip, parent_ip, KMAG_TASK);
	else if (likely(!(preempt_count() & (NMI_MASK | HARDIRQ_MASK))))
		kmag_hook_count(ip, parent_ip, KMAG_SOFTIRQ);
	else if (likely(!in_nmi()))
		kmag_hook_count(ip, parent_ip, KMAG_HARDIRQ);
	else
		kmag_hook_count(ip, parent_ip, KMAG_NMI);
}
