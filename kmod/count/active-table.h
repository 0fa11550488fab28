/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each CPU's pointers to the table in which it counts. A callback counts only while its pointer
 * is set, which is how pausing and scopes work. With chains, kmag_chains_set_task() must be
 * called before a pointer is set. After an interrupt it may be an empty table; see irq-context.h.
 */
#ifndef KMAG_COUNT_ACTIVE_TABLE_H
#define KMAG_COUNT_ACTIVE_TABLE_H

#include <kmag/format.h>
#include <linux/percpu.h>
#include <linux/preempt.h>

#include "count/edge-table.h"

/* The table in which each context counts on this CPU, or NULL if it does not count. */
DECLARE_PER_CPU(struct kmag_table *, kmag_active_table[KMAG_NR_CONTEXTS]);

static __always_inline enum kmag_context kmag_context_now(void)
{
	if (in_nmi())
		return KMAG_NMI;
	if (in_hardirq())
		return KMAG_HARDIRQ;
	return in_serving_softirq() ? KMAG_SOFTIRQ : KMAG_TASK;
}

/* May the current call count? kmag_table_for_call() knows. The caller has preemption off. */
static inline bool kmag_is_counting(void)
{
	return raw_cpu_read(kmag_active_table[kmag_context_now()]);
}

/* Stop counting in task context on this CPU until kmag_set_active_tables(). Interrupts are off. */
static inline void kmag_mute_task_context(void)
{
	raw_cpu_write(kmag_active_table[KMAG_TASK], NULL);
}

/* Stop counting in the current context. Interrupts stay off until kmag_unmute() gets the result. */
static __always_inline struct kmag_table *kmag_mute(enum kmag_context context)
{
	struct kmag_table *table = raw_cpu_read(kmag_active_table[context]);

	raw_cpu_write(kmag_active_table[context], NULL);
	return table;
}

static __always_inline void kmag_unmute(enum kmag_context context, struct kmag_table *table)
{
	raw_cpu_write(kmag_active_table[context], table);
}

/* Count this CPU's softirqs in @table, or not at all. Interrupts are off. */
static inline void kmag_set_softirq_table(struct kmag_table *table)
{
	raw_cpu_write(kmag_active_table[KMAG_SOFTIRQ], table);
}

void kmag_set_active_tables(int cpu, struct kmag_table *table, unsigned int contexts);
void kmag_hook_sync(void);

#endif
