/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives hardirq context to the first and last calls of an interrupt, which run before
 * irq_enter_rcu() has raised the preempt count or after irq_exit_rcu() has lowered it.
 *
 * The fast paths know only the preempt count. So each interrupt diverts the context that it has
 * interrupted: it replaces that context's active table by one that is always empty, and the next
 * calls miss and take a slow path. There they count as hardirq for as long as the interrupt's
 * outermost call is still on the stack. The first call after that puts the real table back.
 *
 * Whoever sets an active table ends the diversion, and need not know of it.
 */
#ifndef KMAG_COUNT_IRQ_CONTEXT_H
#define KMAG_COUNT_IRQ_CONTEXT_H

#include "count/active-table.h"

/* The hooks of recording/irq-hooks.c call these, with interrupts off. */
void kmag_irq_note_call(struct kmag_table *empty, unsigned long slot, unsigned long site);
void kmag_irq_note_resched_check(struct kmag_table *empty, unsigned long ip);

void kmag_irq_prepare_samples(void);
void kmag_irq_note_sample(void);

bool kmag_irq_is_returning(void);
bool kmag_irq_owns_call(enum kmag_context context, unsigned long ip);
struct kmag_table *kmag_end_diversion(enum kmag_context context);

/* Inside a hardirq, the context that it has interrupted. */
static inline enum kmag_context kmag_interrupted_context(void)
{
	return in_serving_softirq() ? KMAG_SOFTIRQ : KMAG_TASK;
}

/* Every real table has room for some keys. */
static __always_inline bool kmag_is_diversion(const struct kmag_table *table)
{
	return unlikely(!table->limit);
}

/**
 * kmag_table_for_call - the table in which the current call counts, or NULL if it does not
 * @ip: the address of the call's hook, or 0
 * @context: the context by the preempt count; set to the true one
 *
 * The caller has preemption off. This calls nothing traceable.
 */
static __always_inline struct kmag_table *kmag_table_for_call(unsigned long ip,
							      enum kmag_context *context)
{
	struct kmag_table *table = raw_cpu_read(kmag_active_table[*context]);

	if (!table || !kmag_is_diversion(table))
		return table;
	if (!kmag_irq_owns_call(*context, ip))
		return kmag_end_diversion(*context);
	*context = KMAG_HARDIRQ;
	return raw_cpu_read(kmag_active_table[KMAG_HARDIRQ]);
}

#endif
