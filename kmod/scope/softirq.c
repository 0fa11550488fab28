// SPDX-License-Identifier: GPL-2.0-only
/*
 * Notes who raises each softirq, and counts a run of its handler only if the scope has.
 *
 * The handler then counts wherever it runs: in the scope's task, after an interrupt, or in
 * ksoftirqd. One run does all that is pending, so it cannot be split if others have raised the
 * softirq too. It counts, and the snapshot says how many such runs there were.
 */
#include <linux/interrupt.h>
#include <linux/netdevice.h>
#include <trace/events/irq.h>
#include <trace/events/net.h>

#include "base/tracepoints.h"
#include "chains/handoff-probes.h"
#include "count/active-table.h"
#include "flight/task-marks.h"
#include "scope/softirq.h"
#include "scope/task-scope.h"

static_assert(KMAG_HOUSEKEEPING ==
	      (BIT(TIMER_SOFTIRQ) | BIT(SCHED_SOFTIRQ) | BIT(HRTIMER_SOFTIRQ) | BIT(RCU_SOFTIRQ)));

/*
 * Is the CPU doing the scope's own work? A handler is, but only in the scope's task and if it
 * serves nobody else. Otherwise one that keeps raising itself, as under a flood of packets, would
 * stay in the scope for good.
 */
static bool kmag_raises_for_scope(struct kmag_scope *scope, const struct kmag_softirqs *softirqs)
{
	if (in_hardirq() || in_nmi())
		return false;
	if (in_serving_softirq() && (softirqs->task != current || softirqs->serves_others))
		return false;
	return kmag_scope_covers(scope, current);
}

/* Interrupts are off. */
static void kmag_note_raise(struct kmag_scope *scope, unsigned int nr)
{
	struct kmag_softirqs *softirqs = this_cpu_ptr(scope->softirqs);

	if (BIT(nr) & KMAG_HOUSEKEEPING)
		return;
	if (kmag_raises_for_scope(scope, softirqs))
		softirqs->raised_by_scope |= BIT(nr);
	else
		softirqs->raised_by_others |= BIT(nr);
}

static void kmag_on_raise(void *data, unsigned int nr)
{
	struct kmag_scope *scope = data;

	kmag_note_raise(scope, nr);
	if (scope->chains)
		kmag_hand_off_softirq(nr);
}

#ifdef CONFIG_NET
/* A packet that joins others in the CPU's backlog does not raise the softirq again. */
static void kmag_on_backlog(void *data, struct sk_buff *skb)
{
	struct kmag_scope *scope = data;
	struct kmag_softirqs *softirqs;
	unsigned long flags;

	local_irq_save(flags);
	softirqs = this_cpu_ptr(scope->softirqs);
	if ((softirqs->raised_by_scope | softirqs->raised_by_others) & BIT(NET_RX_SOFTIRQ) &&
	    !(in_serving_softirq() && softirqs->nr == NET_RX_SOFTIRQ))
		kmag_note_raise(scope, NET_RX_SOFTIRQ);
	local_irq_restore(flags);
}
#endif

static void kmag_on_entry(void *data, unsigned int nr)
{
	struct kmag_scope *scope = data;
	struct kmag_softirqs *softirqs;
	unsigned long flags;

	local_irq_save(flags);
	softirqs = this_cpu_ptr(scope->softirqs);
	softirqs->task = current;
	softirqs->nr = nr;
	softirqs->serves_scope = softirqs->raised_by_scope & BIT(nr);
	softirqs->serves_others = softirqs->raised_by_others & BIT(nr) || !softirqs->serves_scope;
	softirqs->raised_by_scope &= ~BIT(nr);
	softirqs->raised_by_others &= ~BIT(nr);
	if (softirqs->table && softirqs->serves_scope && softirqs->serves_others)
		atomic_inc(&scope->shared_softirqs);
	kmag_set_softirq_table(softirqs->serves_scope ? softirqs->table : NULL);
	if (scope->flight && softirqs->serves_scope)
		kmag_flight_note_owner(scope->flight, current);
	local_irq_restore(flags);
}

static void kmag_on_exit(void *data, unsigned int nr)
{
	struct kmag_scope *scope = data;
	struct kmag_softirqs *softirqs;
	unsigned long flags;
	bool counts;

	local_irq_save(flags);
	softirqs = this_cpu_ptr(scope->softirqs);
	if (softirqs->task == current)
		softirqs->task = NULL;
	counts = scope->task_contexts & BIT(KMAG_SOFTIRQ) && kmag_scope_covers(scope, current);
	kmag_set_softirq_table(counts ? softirqs->table : NULL);
	local_irq_restore(flags);
}

/* With chains, the probe on softirq_raise also counts hand-offs; see kmag_handoffs_attach(). */
int kmag_scope_attach_softirqs(struct kmag_scope *scope, struct kmag_tracepoints *set)
{
	/* Attach in reverse order of events, so that whatever one probe sets, the next clears. */
	int err = kmag_tracepoint_attach(set, softirq_exit, kmag_on_exit, scope)	   ?:
			  kmag_tracepoint_attach(set, softirq_entry, kmag_on_entry, scope) ?:
			  kmag_tracepoint_attach(set, softirq_raise, kmag_on_raise, scope);

#ifdef CONFIG_NET
	err = err ?: kmag_tracepoint_attach(set, netif_rx, kmag_on_backlog, scope);
#endif
	return err;
}
