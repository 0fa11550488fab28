/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the chain of a call: walk.c from what is known, and learn.c from the unwinder. */
#ifndef KMAG_WALK_H
#define KMAG_WALK_H

#include <linux/ftrace.h>
#include <linux/percpu.h>

#include "chains.h"

/* A call, or a hand-off, on its way to a step. */
struct kmag_call {
	u64 key;
	unsigned long site;
	unsigned long sp; /* where @site lies */
	u8 flags; /* KMAG_STEP_HANDOFF, with its kind */
	u8 kind;

	/* As far as they could be found. */
	struct kmag_shadow *shadow;
	struct kmag_frame *frame; /* the newest that is alive */
	struct kmag_step *step;
};

/* In a function that a tracepoint calls: where its own return address lies. */
#define KMAG_RETURN_SLOT ((unsigned long)__builtin_frame_address(0) + sizeof(long))

DECLARE_PER_CPU(struct kmag_walker *, kmag_this_walker);

/* Covers no address, and so sends a call to the slow path. */
extern struct kmag_shadow kmag_no_shadow;

void kmag_walk_call(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
		    struct ftrace_regs *regs);
void kmag_walk_handoff(enum kmag_handoff kind, unsigned long target, unsigned long site,
		       unsigned long sp);
void kmag_walk_sleep(unsigned long sp);

void kmag_learn(struct kmag_walker *walker, struct kmag_call *call);

#ifdef KMAG_CHECK
void kmag_check(struct kmag_walker *walker, u32 node, unsigned long site);
#else
static inline void kmag_check(struct kmag_walker *walker, u32 node, unsigned long site)
{
}
#endif

static inline struct kmag_level *kmag_level_of(struct kmag_walker *walker)
{
	return &walker->levels[!!in_nmi()];
}

/* Never 0. An NMI can interrupt a breakpoint's handler, which counts as an NMI too. */
static inline unsigned int kmag_nesting(void)
{
	return 1 + (preempt_count() & NMI_MASK);
}

/* Until kmag_end_own_calls(), hooked functions may be called, and are not counted. */
static inline void kmag_begin_own_calls(struct kmag_walker *walker, enum kmag_context context)
{
	kmag_level_of(walker)->busy = kmag_nesting();
	walker->recent[context] = &kmag_no_shadow;
	barrier();
}

static inline void kmag_end_own_calls(struct kmag_walker *walker)
{
	barrier();
	kmag_level_of(walker)->busy = 0;
}

/* Is its return address still there? If not it is dead, but a dead one may keep it. */
static inline bool kmag_frame_is_intact(const struct kmag_chains *chains,
					const struct kmag_shadow *shadow,
					const struct kmag_frame *frame)
{
	unsigned long found = kmag_shadow_peek(shadow, frame);

	return found == frame->site || (found && (found == READ_ONCE(chains->return_hooks[0]) ||
						  found == READ_ONCE(chains->return_hooks[1])));
}

static inline u32 kmag_call_depth(const struct kmag_call *call)
{
	return call->shadow->top - call->sp;
}

/* Stands for "@frame is intact but dead, when this call is made that far beneath it". */
static inline u64 kmag_stale_mark(const struct kmag_call *call, const struct kmag_frame *frame)
{
	u64 place = kmag_place_of(frame->node, kmag_call_depth(call) - frame->depth);

	return (call->key * GOLDEN_RATIO_64 + place) * GOLDEN_RATIO_64;
}

static inline u64 *kmag_stale_slot(struct kmag_walker *walker, u64 mark)
{
	return &walker->stale[mark >> (64 - KMAG_STALE_BITS)];
}

#endif
