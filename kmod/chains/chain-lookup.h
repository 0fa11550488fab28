/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a call's parent frame and link without the unwinder, for the fast and the slow path. */
#ifndef KMAG_CHAINS_CHAIN_LOOKUP_H
#define KMAG_CHAINS_CHAIN_LOOKUP_H

#include <linux/hash.h>
#include <linux/preempt.h>

#include "chains/chain-state.h"

/* A call, or a hand-off, that is being counted. */
struct kmag_call {
	u64 key;
	unsigned long site;
	unsigned long sp; /* the slot of @site */
	u8 flags; /* KMAG_LINK_HANDOFF, or 0 for a call */
	u8 kind; /* enum kmag_handoff */
	bool irqs_off; /* when the call was made; set only on the slow path */

	/* The results of the look-up. Each is NULL if it was not found. */
	struct kmag_shadow *shadow;
	struct kmag_frame *frame; /* the parent: the newest live frame */
	struct kmag_link *link;
};

static inline struct kmag_level *kmag_level_of(struct kmag_chain_cpu *pcpu)
{
	return &pcpu->levels[!!in_nmi()];
}

/* The shadow of the stack that holds @sp, or NULL. */
static inline struct kmag_shadow *kmag_find_shadow(struct kmag_chain_cpu *pcpu, unsigned long sp)
{
	struct kmag_shadow *other = &kmag_level_of(pcpu)->shadow;

	if (!in_nmi() && pcpu->running && kmag_shadow_covers(&pcpu->running->shadow, sp))
		return &pcpu->running->shadow;
	if (!in_nmi() && pcpu->previous && kmag_shadow_covers(&pcpu->previous->shadow, sp))
		return &pcpu->previous->shadow;
	return kmag_shadow_covers(other, sp) ? other : NULL;
}

/*
 * A hash of the fact "@frame is intact but dead when @call is made at this gap beneath it". The
 * CPU remembers these, so that the unwinder need not prove the same frame dead again.
 */
static inline u64 kmag_stale_hash(const struct kmag_call *call, const struct kmag_frame *frame)
{
	u64 place = (frame->slot - call->sp) << 32 | frame->node;

	return (call->key * GOLDEN_RATIO_64 + place) * GOLDEN_RATIO_64;
}

static inline u64 *kmag_stale_slot(struct kmag_chain_cpu *pcpu, u64 hash)
{
	return &pcpu->stale[hash >> (64 - KMAG_STALE_BITS)];
}

/*
 * Set the frame and the link of @call. If no link is found, the frame is only a guess.
 *
 * On arm64, a frame is unsure if an exception came in its function or in that one's caller. Only a
 * symbol tells which, so that is left to the unwinder.
 */
static __always_inline void kmag_chain_lookup(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	const struct kmag_buckets *buckets = &pcpu->chains->tree.buckets;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, call->sp);
	u64 hash;

	for (; frame > shadow->frames; frame--) {
		unsigned long slot = READ_ONCE(frame->slot), found = kmag_slot_peek(slot, call->sp);

		if (!kmag_frame_is_intact(frame, found))
			continue;
		call->frame = frame;
		call->link = kmag_tree_find(buckets, call->key, frame->node, slot - call->sp);
		if (call->link && !kmag_peek_is_unsure(found))
			return;

		/* A system call starts at a random depth, so the last one's frames may look alive. */
		call->link = kmag_tree_find(buckets, call->key, shadow->frames->node, 0);
		if (call->link && READ_ONCE(call->link->flags) & KMAG_LINK_SYSCALL)
			call->frame = shadow->frames;
		if (call->link &&
		    READ_ONCE(call->link->flags) & (KMAG_LINK_SYSCALL | KMAG_LINK_INTERRUPT))
			return;

		call->link = NULL;
		hash = kmag_stale_hash(call, frame);
		if (*kmag_stale_slot(pcpu, hash) != hash || kmag_peek_is_unsure(found))
			return;
	}
	call->frame = frame;
	call->link = kmag_tree_find(buckets, call->key, frame->node, 0);
}

#endif
