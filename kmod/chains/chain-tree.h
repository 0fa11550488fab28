/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tree of call chains, which all CPUs share: a hash table that only grows.
 *
 * A node is a call beneath a parent node. A link joins a node to its parent, and holds the gap:
 * the bytes of stack between the two calls. The gap tells a parent that is still running from
 * one that has returned and left its frame intact. A node has a link for each gap that was
 * seen, and its number is the index of its first link.
 *
 * Any CPU may find and add links, in any context. The counts are in struct kmag_chain_cpu.
 */
#ifndef KMAG_CHAINS_CHAIN_TREE_H
#define KMAG_CHAINS_CHAIN_TREE_H

#include <kmag/format.h>
#include <linux/atomic.h>
#include <linux/bits.h>

#include "base/key.h"
#include "count/edge-table.h"

/*
 * Node numbers with a special meaning. The first two serve tasks without a name, and each name of
 * task-names.h has two like them.
 */
enum {
	KMAG_ROOT,
	KMAG_OUTSIDE, /* any call that is not beneath a function of chains->under */
	KMAG_LOST = 2 * (1 + KMAG_TASK_NAMES_MAX), /* any call that the tree had no room for */
	KMAG_WAKERS, /* the root for the stacks of wakers whose calls are not counted */
	KMAG_FIRST_NODE,
};

static inline u32 kmag_root_of_name(unsigned int name)
{
	return 2 * name;
}

/* The name that a root or an outside node stands for. 0 for none, and for any other node. */
static inline unsigned int kmag_name_of_node(u32 node)
{
	return node < KMAG_LOST ? node / 2 : 0;
}

static inline bool kmag_node_is_root(u32 node)
{
	return node < KMAG_LOST && !(node & KMAG_OUTSIDE);
}

static inline bool kmag_node_is_outside(u32 node)
{
	return node < KMAG_LOST && node & KMAG_OUTSIDE;
}

/* The outside node for a call beneath @parent, which is a root or outside. */
static inline u32 kmag_outside_of(u32 parent)
{
	return parent | KMAG_OUTSIDE;
}

/*
 * Is @node at or beneath a function of chains->under? KMAG_LOST counts as inside, so that its
 * callees are counted as lost too.
 */
static inline bool kmag_node_is_inside(u32 node)
{
	return node >= KMAG_LOST;
}

/* Flags of a link. */

#define KMAG_LINK_INTERRUPT BIT(0) /* an interrupt's first call: a root, whatever is on the stack */
#define KMAG_LINK_SYSCALL BIT(1) /* a system call's first call: a root; older frames are dead */
#define KMAG_LINK_QUEUES BIT(2) /* the callee's arguments give a hand-off */
#define KMAG_LINK_HANDOFF BIT(3) /* a hand-off, whose target is the key's callee */
#define KMAG_LINK_RETIRED BIT(4) /* its code has been unloaded */
#define KMAG_LINK_PREEXISTING BIT(5) /* found by the unwinder, and perhaps not hooked */
#define KMAG_LINK_WATCHED BIT(6) /* the callee is one of chains->watch */

/* The value of kmag_link.stack for a call on another stack than a task's. */
#define KMAG_OFF_TASK_STACK U16_MAX

struct kmag_link {
	u64 key;
	/* x86/chain-trampoline.S compares these three as one word. */
	u16 gap; /* bytes from the parent's slot to this call's; 0 for a root */
	u8 flags;
	u8 kind; /* enum kmag_handoff, for a hand-off; or else 0 */
	u32 node; /* 0 until the other members are set */
	struct kmag_link *next; /* in its bucket */
	u32 parent;
	u16 stack; /* the most bytes of stack that were in use at this call */
	bool irqs_off; /* in a node's first link: it has been called with interrupts off */
};

struct kmag_buckets {
	struct kmag_link **heads; /* each list ends in links[0], which matches nothing */
	unsigned long mask;
};

struct kmag_tree {
	struct kmag_buckets buckets;
	int limit;
	struct kmag_link *links;
	atomic_t used ____cacheline_aligned;
};

size_t kmag_tree_bytes(unsigned int entries);
int kmag_tree_init(struct kmag_tree *tree, unsigned int entries);
void kmag_tree_destroy(struct kmag_tree *tree);
void kmag_tree_clear(struct kmag_tree *tree);
struct kmag_link *kmag_tree_add(struct kmag_tree *tree, const struct kmag_link *wanted,
				bool outside);
void kmag_link_set_flags(struct kmag_link *link, u8 flags);

static inline bool kmag_link_wakes(const struct kmag_link *link)
{
	return READ_ONCE(link->flags) & KMAG_LINK_HANDOFF && link->kind == KMAG_HANDOFF_WAKEUP;
}

/* For a wake-up, the node in which the woken task slept. KMAG_ROOT for any other link. */
static inline u32 kmag_link_sleeper(const struct kmag_link *link)
{
	if (!kmag_link_wakes(link))
		return KMAG_ROOT;
	return kmag_insns_between(KMAG_SLEEPER_TARGET(0), kmag_key_callee(link->key));
}

/* The key by which to name a link. A wake-up's target is a node number, so that is taken out. */
static inline u64 kmag_link_edge(const struct kmag_link *link)
{
	return link->key - kmag_link_sleeper(link);
}

static inline bool kmag_tree_is_full(const struct kmag_tree *tree)
{
	return atomic_read(&tree->used) == tree->limit;
}

/*
 * The gap is not hashed, so all links of a node share a bucket. There are more buckets than nodes,
 * so those links of a bucket that have the same key also have the same parent.
 */
static __always_inline struct kmag_link **kmag_bucket_of(const struct kmag_buckets *buckets,
							 u64 key, u32 parent)
{
	return buckets->heads + ((kmag_hash(key) + parent) & buckets->mask);
}

static __always_inline struct kmag_link *kmag_tree_find(const struct kmag_buckets *buckets, u64 key,
							u32 parent, u16 gap)
{
	struct kmag_link *link = READ_ONCE(*kmag_bucket_of(buckets, key, parent));

	for (; link; link = READ_ONCE(link->next))
		if (link->key == key && link->parent == parent && link->gap == gap &&
		    !(READ_ONCE(link->flags) & KMAG_LINK_RETIRED))
			break;
	return link;
}

#endif
