// SPDX-License-Identifier: GPL-2.0-only
/*
 * The callback, which runs on entry to every hooked function.
 *
 * It calls nothing traceable, so it needs no recursion lock; "make lint" checks
 * that in the machine code. Every instruction here shows in "make bench".
 */
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>

#include "base/key.h"
#include "chains/chain-lookup.h"
#include "count/callback.h"
#include "count/livepatch.h"
#include "recording/recording.h"
#include "x86/direct.h"

DEFINE_PER_CPU(struct kmag_table *, kmag_active_table[KMAG_NR_CONTEXTS]);

/* Apart from kmag_hook_miss(), which would otherwise save registers on every kernel. */
static noinline void kmag_hook_patched(u64 key, unsigned long site, struct kmag_table *table)
{
	unsigned long ip = kmag_key_callee(key), callee = kmag_counted_callee(ip, site);

	if (callee)
		kmag_table_count_slow(table, key + kmag_insns_between(ip, callee));
}

/* Finishes the callback, so that the fast path jumps here and saves no register. */
static noinline void kmag_hook_miss(u64 key, unsigned long site, struct kmag_table *table)
{
	if (unlikely(!kmag_key_fits(site)))
		key = kmag_key_without_site(key, site);
	if (kmag_has_patches())
		kmag_hook_patched(key, site, table);
	else
		kmag_table_count_slow(table, key);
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

	/* A copy for each context, in which its route and key bits are constants. */
	if (likely(in_task()))
		kmag_hook_count(ip, parent_ip, KMAG_TASK);
	else if (likely(!(preempt_count() & (NMI_MASK | HARDIRQ_MASK))))
		kmag_hook_count(ip, parent_ip, KMAG_SOFTIRQ);
	else if (likely(!in_nmi()))
		kmag_hook_count(ip, parent_ip, KMAG_HARDIRQ);
	else
		kmag_hook_count(ip, parent_ip, KMAG_NMI);
}

/* Why the direct engine cannot count for @rec, or NULL. */
const char *kmag_direct_obstacle(const struct kmag_recording *rec)
{
	if (rec->chain_entries)
		return "it counts no chains";
	if (!IS_ENABLED(CONFIG_X86_64))
		return "it is written for x86-64";
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "it cannot tell softirqs from tasks under PREEMPT_RT";
	return NULL;
}

/* Do both hook all functions, with the same callback and trampoline? */
bool kmag_engines_are_alike(const struct kmag_recording *a, const struct kmag_recording *b)
{
	if (!kmag_filter_is_empty(&a->filter) || !kmag_filter_is_empty(&b->filter))
		return false;
	if (a->chain_entries || b->chain_entries)
		return a->chain_entries && b->chain_entries;
	/* The direct engine's trampoline is set up for one size of table. */
	return a->direct == b->direct && (!a->direct || a->entries == b->entries);
}

/*
 * No other recording is registered. A recording must keep its engine: once ftrace has made
 * a trampoline for an ops, it takes any later one for its own, and would free it.
 */
int kmag_hook_register(struct kmag_recording *rec)
{
	struct ftrace_ops *ops = &rec->ops;
	const char *obstacle = kmag_direct_obstacle(rec);

	ops->func = rec->chain_entries ? kmag_chain_callback : kmag_hook_call;
	/* Otherwise kernel.ftrace_enabled=0 would end the counting without a word. */
	ops->flags |= FTRACE_OPS_FL_PERMANENT;

	if (rec->direct && obstacle)
		pr_notice("engine=direct: %s; using the callback\n", obstacle);
	ops->trampoline = kmag_choose_trampoline(rec);
	return register_ftrace_function(ops);
}

/**
 * kmag_set_active_tables - choose what a CPU counts, and where
 * @cpu: this CPU, with interrupts off, or an offline one
 * @table: where to count, or NULL
 * @contexts: a bit for each enum kmag_context to count
 */
void kmag_set_active_tables(int cpu, struct kmag_table *table, unsigned int contexts)
{
	int i;

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		WRITE_ONCE(per_cpu(kmag_active_table[i], cpu), contexts & BIT(i) ? table : NULL);
}

/* Stop counting in task context on this CPU, with interrupts off, until it is routed again. */
void kmag_mute_task_context(void)
{
	raw_cpu_write(kmag_active_table[KMAG_TASK], NULL);
}

/* Wait for the callbacks that may still use an earlier route. */
void kmag_hook_sync(void)
{
	/* They run with preemption off, but some in idle, where RCU is not watching. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu();
}
