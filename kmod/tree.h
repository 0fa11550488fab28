/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call chains of all CPUs, as a hash table that only grows.
 *
 * A node is a call beneath a parent node. A step is one way of getting there: it
 * also holds how many bytes of stack lie between the two calls, which tells a
 * parent that is running from one that has only left its frame behind. A node's
 * number is that of its first step.
 *
 * Any CPU may find and add steps from any context. Counts are kept elsewhere.
 */
#ifndef KMAG_TREE_H
#define KMAG_TREE_H

#include <kmag/format.h>
#include <linux/atomic.h>
#include <linux/bits.h>
#include <linux/hash.h>
#include <linux/xarray.h>

enum {
	KMAG_ROOT,
	KMAG_OUTSIDE, /* any call that is not beneath a chosen function */
	KMAG_LOST, /* any call that the tree had no room for */
	KMAG_FIRST_NODE,
};

/* The fast path takes only steps without flags. */
#define KMAG_STEP_OUTSIDE BIT(0)
#define KMAG_STEP_INTERRUPT BIT(1) /* a root, whatever else is on the stack */
#define KMAG_STEP_SYSCALL BIT(2) /* a root, and all else on the stack is dead */
#define KMAG_STEP_QUEUES BIT(3) /* the callee's arguments are a hand-off */
#define KMAG_STEP_HANDOFF BIT(4) /* no call; the key's callee is its target */
#define KMAG_STEP_RETIRED BIT(5) /* its code is gone */

#define KMAG_OFF_TASK_STACK U16_MAX

struct kmag_step {
	u64 key;
	u64 place; /* from kmag_place_of() */
	struct kmag_step *next;
	u32 node; /* 0 until the rest is filled in */
	u16 stack; /* the most bytes in use on entry */
	u8 flags;
	u8 kind; /* of hand-off */
};

struct kmag_tree {
	struct kmag_step **buckets; /* each list ends in steps[0], which matches nothing */
	unsigned int shift;
	int limit;
	struct kmag_step *steps;
	struct xarray retired; /* the text of each retired node */
	atomic_t used ____cacheline_aligned;
};

size_t kmag_tree_bytes(unsigned int entries);
int kmag_tree_init(struct kmag_tree *tree, unsigned int entries);
void kmag_tree_exit(struct kmag_tree *tree);
void kmag_tree_clear(struct kmag_tree *tree);
struct kmag_step *kmag_tree_add(struct kmag_tree *tree, const struct kmag_step *wanted);
void kmag_step_flag(struct kmag_step *step, u8 flags);

static __always_inline u64 kmag_place_of(u32 parent, u32 gap)
{
	return (u64)gap << 32 | parent;
}

static inline u32 kmag_step_parent(const struct kmag_step *step)
{
	return lower_32_bits(step->place);
}

static inline u32 kmag_step_gap(const struct kmag_step *step)
{
	return upper_32_bits(step->place);
}

static inline bool kmag_tree_is_full(const struct kmag_tree *tree)
{
	return atomic_read(&tree->used) == tree->limit;
}

/* All steps of a node share a bucket. */
static __always_inline struct kmag_step **kmag_tree_bucket(const struct kmag_tree *tree, u64 key,
							   u32 parent)
{
	return tree->buckets + ((key + (u64)parent * 0x9e3779) * GOLDEN_RATIO_64 >> tree->shift);
}

static __always_inline struct kmag_step *kmag_tree_find(const struct kmag_tree *tree, u64 key,
							u32 parent, u32 gap)
{
	struct kmag_step *step = READ_ONCE(*kmag_tree_bucket(tree, key, parent));

	for (; step; step = step->next)
		if (step->key == key && step->place == kmag_place_of(parent, gap) &&
		    !(READ_ONCE(step->flags) & KMAG_STEP_RETIRED))
			break;
	return step;
}

#endif
