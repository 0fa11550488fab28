/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hooks the few functions with which an interrupt begins and ends, for count/irq-context.c. They
 * have ftrace_ops of their own, since a recording's filter may leave them out.
 */
#ifndef KMAG_RECORDING_IRQ_HOOKS_H
#define KMAG_RECORDING_IRQ_HOOKS_H

#include "count/named-hook.h"

/* Zeroed, it holds nothing. */
struct kmag_irq_hooks {
	struct kmag_named_hook calls, resched_check;
	struct kmag_table *empty; /* maps @zeros at every page */
	struct page *zeros;
};

int kmag_irq_hooks_prepare(struct kmag_irq_hooks *hooks, unsigned int entries);
int kmag_irq_hooks_register(struct kmag_irq_hooks *hooks);
int kmag_irq_hooks_unregister(struct kmag_irq_hooks *hooks);
void kmag_irq_hooks_destroy(struct kmag_irq_hooks *hooks);

#endif
