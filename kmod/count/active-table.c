// SPDX-License-Identifier: GPL-2.0-only
/* Sets each CPU's active tables, and waits for the callbacks that use the previous ones. */
#include <linux/rcupdate.h>

#include "count/active-table.h"

DEFINE_PER_CPU(struct kmag_table *, kmag_active_table[KMAG_NR_CONTEXTS]);

/**
 * kmag_set_active_tables - choose what a CPU counts, and where
 * @cpu: this CPU, with interrupts off, or an offline one
 * @table: where to count, or NULL
 * @contexts: a bit for each enum kmag_context to count
 */
void kmag_set_active_tables(int cpu, struct kmag_table *table, unsigned int contexts)
{
	struct kmag_table **active = per_cpu_ptr(&kmag_active_table[0], cpu);

	/* Every task switch comes here, and a loop takes twice the instructions. */
	WRITE_ONCE(active[KMAG_TASK], contexts & BIT(KMAG_TASK) ? table : NULL);
	WRITE_ONCE(active[KMAG_SOFTIRQ], contexts & BIT(KMAG_SOFTIRQ) ? table : NULL);
	WRITE_ONCE(active[KMAG_HARDIRQ], contexts & BIT(KMAG_HARDIRQ) ? table : NULL);
	WRITE_ONCE(active[KMAG_NMI], contexts & BIT(KMAG_NMI) ? table : NULL);
}

/* Wait for all callbacks that are running, and so may still use a table that was active before. */
void kmag_hook_sync(void)
{
	/*
	 * Callbacks run with preemption off, but some in the idle task, where RCU is not
	 * watching.
	 */
	synchronize_rcu_tasks_rude();
	synchronize_rcu();
}
