/* SPDX-License-Identifier: GPL-2.0-only */
/* Work that is queued, and tasks that are woken. Each is a leaf in the tree of chains. */
#ifndef KMAG_CHAINS_HANDOFF_PROBES_H
#define KMAG_CHAINS_HANDOFF_PROBES_H

#include "base/key.h"
#include "chains/chain-tree.h"

struct kmag_recording;

int kmag_handoffs_attach(struct kmag_recording *rec);
bool kmag_queues_work(unsigned long callee);
unsigned long kmag_queued_by(unsigned long callee, const unsigned long *arguments, u8 *kind);

static inline bool kmag_link_wakes(const struct kmag_link *link)
{
	return READ_ONCE(link->flags) & KMAG_LINK_HANDOFF && link->kind == KMAG_HANDOFF_WAKEUP;
}

static inline u32 kmag_link_sleeper(const struct kmag_link *link)
{
	if (!kmag_link_wakes(link))
		return KMAG_ROOT;
	return kmag_insns_between(KMAG_SLEEPER_TARGET(0), kmag_key_callee(link->key));
}

/* The key to name a step by. A sleeper is no address. */
static inline u64 kmag_link_edge(const struct kmag_link *link)
{
	return link->key - kmag_link_sleeper(link);
}

#endif
