/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the chain of a call: walk.c from what is known, and learn.c from the unwinder. */
#ifndef KMAG_CHAINS_CHAIN_LOOKUP_H
#define KMAG_CHAINS_CHAIN_LOOKUP_H

#include <linux/hash.h>
#include <linux/preempt.h>

#include "chains/chain-state.h"

/* A call, or a hand-off, on its way to a step. */
struct kmag_call {
	u64 key;
	unsigned long site;
	unsigned long sp; /* the slot of @site */
	const unsigned long *arguments; /* of a call: the first two */
	u8 flags; /* KMAG_LINK_HANDOFF, with its kind */
	u8 kind;

	/* As far as they could be found. */
	struct kmag_shadow *shadow;
	struct kmag_frame *frame; /* the newest that is alive */
	struct kmag_link *link;
};

static inline struct kmag_level *kmag_level_of(struct kmag_chain_cpu *pcpu)
{
	return &pcpu->levels[!!in_nmi()];
}

/* Is its return address still there? If not it is dead, but a dead one may keep it. */
static inline bool kmag_frame_is_intact(const struct kmag_chains *chains,
					const struct kmag_frame *frame, unsigned long sp)
{
	unsigned long found = kmag_slot_peek(frame->slot, sp);

	return kmag_frame_has_site(frame, found) || kmag_peek_is_unsure(found) ||
	       (found && (found == READ_ONCE(chains->return_hooks[0]) ||
			  found == READ_ONCE(chains->return_hooks[1])));
}

/* An exception came while it, or its caller, was running; only a symbol tells which. */
static inline bool kmag_frame_is_unsure(const struct kmag_frame *frame, unsigned long sp)
{
	return kmag_peek_is_unsure(kmag_slot_peek(frame->slot, sp));
}

/* Stands for "@frame is intact but dead, when this call is made that far beneath it". */
static inline u64 kmag_stale_hash(const struct kmag_call *call, const struct kmag_frame *frame)
{
	u64 place = (frame->slot - call->sp) << 32 | frame->node;

	return (call->key * GOLDEN_RATIO_64 + place) * GOLDEN_RATIO_64;
}

static inline u64 *kmag_stale_slot(struct kmag_chain_cpu *pcpu, u64 hash)
{
	return &pcpu->stale[hash >> (64 - KMAG_STALE_BITS)];
}

/* Find the frame and the step without the unwinder. The frame is a guess if there is no step. */
static __always_inline void kmag_chain_lookup(struct kmag_chain_cpu *pcpu, struct kmag_call *call)
{
	const struct kmag_tree *tree = &pcpu->chains->tree;
	struct kmag_shadow *shadow = call->shadow;
	struct kmag_frame *frame = kmag_shadow_above(shadow, call->sp);
	u64 hash;

	for (; frame > shadow->frames; frame--) {
		if (!kmag_frame_is_intact(pcpu->chains, frame, call->sp))
			continue;
		call->frame = frame;
		call->link = kmag_tree_find(tree, call->key, frame->node, frame->slot - call->sp);
		if (call->link && !kmag_frame_is_unsure(frame, call->sp))
			return;

		/* A system call starts at a random depth, beneath the frames of the last one. */
		call->link = kmag_tree_find(tree, call->key, KMAG_ROOT, 0);
		if (call->link && READ_ONCE(call->link->flags) & KMAG_LINK_SYSCALL)
			call->frame = shadow->frames;
		if (call->link &&
		    READ_ONCE(call->link->flags) & (KMAG_LINK_SYSCALL | KMAG_LINK_INTERRUPT))
			return;

		call->link = NULL;
		hash = kmag_stale_hash(call, frame);
		if (*kmag_stale_slot(pcpu, hash) != hash || kmag_frame_is_unsure(frame, call->sp))
			return;
	}
	call->frame = frame;
	call->link = kmag_tree_find(tree, call->key, KMAG_ROOT, 0);
}

#endif
