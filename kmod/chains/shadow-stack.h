/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A shadow stack lists the hooked calls that may be in progress on one real stack.
 *
 * Returns are not hooked, so the newest frames may be dead: their calls may have returned.
 */
#ifndef KMAG_CHAINS_SHADOW_STACK_H
#define KMAG_CHAINS_SHADOW_STACK_H

#include <kmag/format.h>
#include <linux/compiler.h>

#include "unwind/unwind.h"

struct kmag_frame {
	unsigned long slot; /* see unwind/unwind.h */
	u32 site; /* the low 32 bits of the return address */
	u32 node;
};

/*
 * The slot of the root frame lies above every stack. On x86-64, where modules do, it is a word that
 * the trampoline can read like any other slot, and that never holds the root's site of 0.
 */
extern const unsigned long kmag_root_return;
#ifdef CONFIG_X86_64
#define KMAG_ROOT_SLOT ((unsigned long)&kmag_root_return)
#else
#define KMAG_ROOT_SLOT ULONG_MAX
#endif

/* The addresses that other tracers put in place of return addresses. */
extern unsigned long kmag_return_hooks[2];

struct kmag_shadow {
	unsigned long top; /* the top of the real stack */
	struct kmag_frame *newest;
	struct kmag_frame *last; /* of @frames */
	unsigned int size; /* of the real stack */
	bool fresh; /* the unwinder has yet to fill it */
	bool of_task; /* the real stack is a task's */
	struct kmag_frame frames[1 + KMAG_CHAIN_DEPTH]; /* the first is the root: see task-names.h */
};

static __always_inline bool kmag_shadow_covers(const struct kmag_shadow *shadow, unsigned long sp)
{
	return shadow->top - 1 - sp < shadow->size;
}

/* The newest frame that lies above @sp. The calls of newer frames have returned. */
static __always_inline struct kmag_frame *kmag_shadow_above(const struct kmag_shadow *shadow,
							    unsigned long sp)
{
	struct kmag_frame *frame = READ_ONCE(shadow->newest);

	while (frame->slot <= sp)
		frame--;
	return frame;
}

/* Is there no room for a frame beneath @frame? */
static __always_inline bool kmag_shadow_ends_at(const struct kmag_shadow *shadow,
						const struct kmag_frame *frame)
{
	return frame == shadow->last;
}

/*
 * Interrupts may be on. One that arrives on the same stack before the frame is complete takes the
 * frame's place for a call of its own, which has a lower slot. The frame is then written again.
 */
static __always_inline void kmag_shadow_push(struct kmag_shadow *shadow, struct kmag_frame *parent,
					     unsigned long slot, u32 site, u32 node)
{
	do {
		WRITE_ONCE(parent[1].slot, slot);
		WRITE_ONCE(parent[1].site, site);
		WRITE_ONCE(parent[1].node, node);
		WRITE_ONCE(shadow->newest, parent + 1);
	} while (unlikely(READ_ONCE(parent[1].slot) != slot));
}

/* Drop all frames, and keep the unwinder from filling the shadow. */
static inline void kmag_shadow_empty(struct kmag_shadow *shadow)
{
	shadow->newest = shadow->frames;
	shadow->fresh = false;
}

static __always_inline bool kmag_frame_has_site(const struct kmag_frame *frame, unsigned long site)
{
	return frame->site == (u32)site;
}

/*
 * Is @frame's return address, or a return hook in its place, still on the stack? @found is from
 * kmag_slot_peek(). If not, the frame is dead. If so, it may be dead all the same.
 */
static __always_inline bool kmag_frame_is_intact(const struct kmag_frame *frame,
						 unsigned long found)
{
	return kmag_frame_has_site(frame, found) || kmag_peek_is_unsure(found) ||
	       found == READ_ONCE(kmag_return_hooks[0]) || found == READ_ONCE(kmag_return_hooks[1]);
}

void kmag_note_return_hook(unsigned long hook);
void kmag_shadow_init(struct kmag_shadow *shadow, unsigned long top, unsigned int size,
		      bool of_task);

#endif
