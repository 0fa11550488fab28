// SPDX-License-Identifier: GPL-2.0-only
/* Diverts an interrupted context's calls, and tells those of the interrupt from its own. */
#include <linux/sched/task_stack.h>

#include "count/irq-context.h"
#include "count/named-hook.h"
#include "unwind/unwind.h"

/* The latest interrupt of one context. */
struct kmag_irq {
	struct kmag_table *empty; /* the context's active table while it is diverted */
	struct kmag_table *real; /* the one that it had before, or NULL */
	struct kmag_call_mark call; /* this call and all beneath it are the interrupt's */
	unsigned long resched_check; /* a call of this hook is the interrupt's, but none beneath */
	unsigned int owed; /* a bit for each of kmag_return_functions that a sample has yet to call */
	bool returning; /* it returns to kernel code, and has yet to check for a reschedule */
};

/* A task and a softirq have one each, since an interrupt's exit may run softirqs. */
static DEFINE_PER_CPU(struct kmag_irq, kmag_irqs[KMAG_HARDIRQ]);

static const char *const kmag_return_names[] = { KMAG_RETURN_FUNCTIONS };
static struct kmag_range kmag_return_functions[ARRAY_SIZE(kmag_return_names)] __read_mostly;

static struct kmag_irq *kmag_irq_of(enum kmag_context context)
{
	return raw_cpu_ptr(&kmag_irqs[context]);
}

/* Returns false if neither @context nor the interrupt counts, so that nothing need be diverted. */
static bool kmag_divert(enum kmag_context context, struct kmag_table *empty)
{
	struct kmag_table *table = raw_cpu_read(kmag_active_table[context]);
	struct kmag_irq *irq = kmag_irq_of(context);

	if (table == empty)
		return true;
	if (!table && !raw_cpu_read(kmag_active_table[KMAG_HARDIRQ]))
		return false;
	irq->empty = empty;
	irq->real = table;
	raw_cpu_write(kmag_active_table[context], empty);
	return true;
}

/* An interrupt makes the call with this @slot and @site. The call may be beneath another such. */
void kmag_irq_note_call(struct kmag_table *empty, unsigned long slot, unsigned long site)
{
	enum kmag_context context = kmag_interrupted_context();
	struct kmag_irq *irq = kmag_irq_of(context);

	/* This interrupt may get the same slot as an old one of a softirq, and then run softirqs. */
	if (context == KMAG_TASK)
		kmag_irq_of(KMAG_SOFTIRQ)->call = (struct kmag_call_mark){};
	/*
	 * x86-64 leaves the task's stack only for an interrupt of kernel code. One of the idle
	 * task returns without the check; see irqentry_exit().
	 */
	if (in_hardirq())
		irq->returning = !object_is_on_stack((void *)slot) && !is_idle_task(current);
	if (kmag_divert(context, empty) && !kmag_is_beneath(&irq->call))
		kmag_mark_call(&irq->call, slot, site);
}

/*
 * The kernel checks for a reschedule, by calling the hook at @ip. It does so after interrupts and
 * after exceptions. A task switch that follows is the task's own work in either case.
 */
void kmag_irq_note_resched_check(struct kmag_table *empty, unsigned long ip)
{
	enum kmag_context context = kmag_interrupted_context();
	struct kmag_irq *irq = kmag_irq_of(context);

	irq->resched_check = irq->returning && kmag_divert(context, empty) ? ip : 0;
	irq->returning = false;
}

/* Would a check for a reschedule now be an interrupt's? */
bool kmag_irq_is_returning(void)
{
	return kmag_irq_of(kmag_interrupted_context())->returning;
}

/* Call this before kmag_irq_note_sample(). Nothing may be counting. */
void kmag_irq_prepare_samples(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(kmag_return_names); i++)
		kmag_return_functions[i] = kmag_find_function(kmag_return_names[i]);
}

/*
 * kmag's own timer has interrupted user mode. The way back normally belongs to the task, which
 * would then count calls that only the sample has caused.
 */
void kmag_irq_note_sample(void)
{
	kmag_irq_of(KMAG_TASK)->owed = BIT(ARRAY_SIZE(kmag_return_functions)) - 1;
}

static bool kmag_sample_owns_call(struct kmag_irq *irq, unsigned long ip)
{
	int i;

	for (i = 0; irq->owed && i < ARRAY_SIZE(kmag_return_functions); i++) {
		if (irq->owed & BIT(i) && kmag_range_has(kmag_return_functions[i], ip)) {
			irq->owed &= ~BIT(i);
			return true;
		}
	}
	return false;
}

/*
 * Is the current call, of the hook at @ip in the diverted @context, the interrupt's? Those run
 * with interrupts off. During any other call a new interrupt may rewrite the mark, but none that
 * it leaves is above that call.
 */
bool kmag_irq_owns_call(enum kmag_context context, unsigned long ip)
{
	struct kmag_irq *irq = kmag_irq_of(context);

	return (ip && ip == READ_ONCE(irq->resched_check)) || kmag_is_beneath(&irq->call) ||
	       kmag_sample_owns_call(irq, ip);
}

/* Put the real table of @context back, and return it. */
struct kmag_table *kmag_end_diversion(enum kmag_context context)
{
	struct kmag_irq *irq = kmag_irq_of(context);
	struct kmag_table *empty = READ_ONCE(irq->empty), *real = READ_ONCE(irq->real), *found;

	irq->owed = 0;
	/* An IPI may have set the active table meanwhile, to stop the counting. */
	found = cmpxchg_local(raw_cpu_ptr(&kmag_active_table[context]), empty, real);
	return found == empty ? real : found;
}
