/* SPDX-License-Identifier: GPL-2.0-only */
/* Hand-offs are queued work and woken tasks. Each is a leaf in the tree of chains. */
#ifndef KMAG_CHAINS_HANDOFF_PROBES_H
#define KMAG_CHAINS_HANDOFF_PROBES_H

#include "base/key.h"
#include "chains/chain-callback.h"
#include "unwind/unwind.h"

struct kmag_chains;
struct kmag_tracepoints;

/* Inlined, so that _RET_IP_ is the probe's return address, which lies at the tracepoint. */
static __always_inline void kmag_hand_off(enum kmag_handoff kind, unsigned long target)
{
	kmag_chain_handoff(kind, target, _RET_IP_, KMAG_OWN_SLOT);
	/* No tail call: the unwinder must find the probe's frame. */
	barrier();
}

static __always_inline void kmag_hand_off_softirq(unsigned int nr)
{
	kmag_hand_off(KMAG_HANDOFF_SOFTIRQ, KMAG_SOFTIRQ_TARGET(nr));
}

int kmag_handoffs_attach(struct kmag_tracepoints *set, struct kmag_chains *chains, bool softirqs);

#endif
