/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_COUNT_CALLBACK_H
#define KMAG_COUNT_CALLBACK_H

#include <kmag/format.h>
#include <linux/ftrace.h>

#include "count/edge-table.h"

/* Where each context counts on this CPU. NULL means that it does not. */
DECLARE_PER_CPU(struct kmag_table *, kmag_active_table[KMAG_NR_CONTEXTS]);

static __always_inline enum kmag_context kmag_context_now(void)
{
	if (in_nmi())
		return KMAG_NMI;
	if (in_hardirq())
		return KMAG_HARDIRQ;
	return in_serving_softirq() ? KMAG_SOFTIRQ : KMAG_TASK;
}

/* With preemption off. */
static inline bool kmag_is_counting(void)
{
	return raw_cpu_read(kmag_active_table[kmag_context_now()]);
}

struct kmag_recording;

void kmag_hook_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *regs);
const char *kmag_direct_obstacle(const struct kmag_recording *rec);
bool kmag_engines_are_alike(const struct kmag_recording *a, const struct kmag_recording *b);
int kmag_hook_register(struct kmag_recording *rec);
void kmag_set_active_tables(int cpu, struct kmag_table *table, unsigned int contexts);
void kmag_mute_task_context(void);
void kmag_hook_sync(void);

#endif
