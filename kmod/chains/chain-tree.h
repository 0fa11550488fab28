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
#ifndef KMAG_CHAINS_CHAIN_TREE_H
#define KMAG_CHAINS_CHAIN_TREE_H

#include <kmag/format.h>
#include <linux/atomic.h>
#include <linux/bits.h>
#include <linux/xarray.h>

#include "base/key.h"
#include "count/edge-table.h"

enum {
	KMAG_ROOT,
	KMAG_OUTSIDE, /* any call that is not beneath a chosen function */
	KMAG_LOST, /* any call that the tree had no room for */
	KMAG_FIRST_NODE,
};

/* Beneath a chosen function, if there are any. Calls beneath a lost one are lost too. */
static inline bool kmag_node_is_inside(u32 node)
{
	return node != KMAG_ROOT && node != KMAG_OUTSIDE;
}

/* The fast path takes only steps without flags. */
#define KMAG_LINK_OUTSIDE BIT(0)
#define KMAG_LINK_INTERRUPT BIT(1) /* a root, whatever else is on the stack */
#define KMAG_LINK_SYSCALL BIT(2) /* a root, and all else on the stack is dead */
#define KMAG_LINK_QUEUES BIT(3) /* the callee's arguments are a hand-off */
#define KMAG_LINK_HANDOFF BIT(4) /* no call; the key's callee is its target */
#define KMAG_LINK_RETIRED BIT(5) /* its code is gone */
#define KMAG_LINK_PREEXISTING BIT(6) /* found on the stack, and maybe not hooked */

#define KMAG_OFF_TASK_STACK U16_MAX

struct kmag_link {
	u64 key;
	u32 parent;
	u32 gap; /* 0 for a root */
	struct kmag_link *next;
	u32 node; /* 0 until the rest is filled in */
	u16 stack; /* the most bytes in use on entry */
	u8 flags;
	u8 kind; /* of hand-off */
};

struct kmag_buckets {
	struct kmag_link **heads; /* each list ends in steps[0], which matches nothing */
	unsigned long mask;
};

struct kmag_tree {
	struct kmag_buckets buckets;
	int limit;
	struct kmag_link *links;
	struct xarray retired; /* the text of each retired node */
	atomic_t used ____cacheline_aligned;
};

size_t kmag_tree_bytes(unsigned int entries);
int kmag_tree_init(struct kmag_tree *tree, unsigned int entries);
void kmag_tree_destroy(struct kmag_tree *tree);
void kmag_tree_clear(struct kmag_tree *tree);
struct kmag_link *kmag_tree_add(struct kmag_tree *tree, const struct kmag_link *wanted);
void kmag_link_set_flags(struct kmag_link *link, u8 flags);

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

static inline bool kmag_tree_is_full(const struct kmag_tree *tree)
{
	return atomic_read(&tree->used) == tree->limit;
}

/* All steps of a node share a bucket. */
static __always_inline struct kmag_link **kmag_bucket_of(const struct kmag_buckets *buckets,
							 u64 key, u32 parent)
{
	return buckets->heads + ((kmag_hash(key) + parent) & buckets->mask);
}

static __always_inline struct kmag_link *kmag_tree_find(const struct kmag_tree *tree, u64 key,
							u32 parent, u32 gap)
{
	struct kmag_link *link = READ_ONCE(*kmag_bucket_of(&tree->buckets, key, parent));

	for (; link; link = READ_ONCE(link->next))
		if (link->key == key && link->parent == parent && link->gap == gap &&
		    !(READ_ONCE(link->flags) & KMAG_LINK_RETIRED))
			break;
	return link;
}

#endif
