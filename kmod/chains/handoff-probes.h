/* SPDX-License-Identifier: GPL-2.0-only */
/* Hand-offs are queued work and woken tasks. Each is a leaf in the tree of chains. */
#ifndef KMAG_CHAINS_HANDOFF_PROBES_H
#define KMAG_CHAINS_HANDOFF_PROBES_H

#include "base/key.h"
#include "chains/chain-callback.h"
#include "chains/chain-state.h"
#include "count/active-table.h"

struct kmag_tracepoints;

/* Inlined, so that _RET_IP_ is the probe's return address, which lies at the tracepoint. */
static __always_inline u32 kmag_hand_off(enum kmag_handoff kind, unsigned long target)
{
	u32 node = kmag_chain_handoff(kind, target, _RET_IP_, KMAG_OWN_SLOT);

	/* No tail call: the unwinder must find the probe's frame. */
	barrier();
	return node;
}

static __always_inline void kmag_hand_off_softirq(unsigned int nr)
{
	kmag_hand_off(KMAG_HANDOFF_SOFTIRQ, KMAG_SOFTIRQ_TARGET(nr));
}

/*
 * Returns the node that wakes @task, or KMAG_WAKERS if no hand-off is counted because the task has
 * no shadow. try_to_wake_up() has preemption off, so the tree cannot be cleared while this holds
 * a node.
 */
static __always_inline u32 kmag_hand_off_wakeup(struct kmag_chains *chains,
						const struct task_struct *task)
{
	u32 node = kmag_is_counting() ? kmag_shadow_pool_asleep_in(chains->pool, task) : KMAG_ROOT;

	if (node < KMAG_FIRST_NODE)
		return KMAG_WAKERS;
	return kmag_hand_off(KMAG_HANDOFF_WAKEUP, KMAG_SLEEPER_TARGET(node));
}

int kmag_handoffs_attach(struct kmag_tracepoints *set, struct kmag_chains *chains, bool softirqs);

#endif
