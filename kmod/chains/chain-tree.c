// SPDX-License-Identifier: GPL-2.0-only
/* Allocates the tree of chains, and adds links to it without a lock. */
#include <linux/log2.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"
#include "chains/chain-tree.h"

/* The fast paths need more buckets than nodes; see kmag_bucket_of(). */
static size_t kmag_nr_buckets(unsigned int entries)
{
	return roundup_pow_of_two(entries +
				  (entries > KMAG_FIRST_NODE ? entries : KMAG_FIRST_NODE));
}

size_t kmag_tree_bytes(unsigned int entries)
{
	return kmag_nr_buckets(entries) * sizeof(struct kmag_link *) +
	       (KMAG_FIRST_NODE + entries) * sizeof(struct kmag_link);
}

/* No CPU may be using the tree. */
void kmag_tree_clear(struct kmag_tree *tree)
{
	unsigned long i;

	for (i = 0; i <= tree->buckets.mask; i++) {
		tree->buckets.heads[i] = tree->links;
		kmag_resched_at(i);
	}
	kmag_zero(tree->links, atomic_read(&tree->used) * sizeof(*tree->links));
	atomic_set(&tree->used, KMAG_FIRST_NODE);
}

/* The caller calls kmag_tree_destroy() even if this fails. */
int kmag_tree_init(struct kmag_tree *tree, unsigned int entries)
{
	tree->buckets.mask = kmag_nr_buckets(entries) - 1;
	tree->limit = KMAG_FIRST_NODE + entries;
	/* Look-ups scatter over all buckets, and kvmalloc() prefers huge pages. */
	tree->buckets.heads = kvmalloc_array(kmag_nr_buckets(entries), sizeof(void *), GFP_KERNEL);
	tree->links = vzalloc(array_size(tree->limit, sizeof(*tree->links)));
	if (!tree->buckets.heads || !tree->links)
		return -ENOMEM;
	kmag_tree_clear(tree);
	return 0;
}

void kmag_tree_destroy(struct kmag_tree *tree)
{
	vfree(tree->links);
	kvfree(tree->buckets.heads);
}

static bool kmag_same_node(const struct kmag_link *link, const struct kmag_link *wanted)
{
	return link->key == wanted->key && link->parent == wanted->parent &&
	       !(READ_ONCE(link->flags) & KMAG_LINK_RETIRED);
}

/*
 * Find or add a link like @wanted. Returns NULL if it is new and the tree is full. A new link
 * leads to the node of another link with the same key and parent. If there is none, it leads to
 * a new node, or with @outside to the outside node of its parent.
 *
 * A new link goes to the end of its bucket, since the busiest links tend to be added first.
 */
struct kmag_link *kmag_tree_add(struct kmag_tree *tree, const struct kmag_link *wanted,
				bool outside)
{
	struct kmag_link **pprev = kmag_bucket_of(&tree->buckets, wanted->key, wanted->parent);
	struct kmag_link *at, *link = NULL, *twin = NULL;
	u32 node = kmag_outside_of(wanted->parent);
	int id;

	do {
		for (; (at = READ_ONCE(*pprev)) != tree->links; pprev = &at->next) {
			/* If another CPU has added the same link first, ours stays unused. */
			if (kmag_same_node(at, wanted) && at->gap == wanted->gap)
				return at;
			if (kmag_same_node(at, wanted))
				twin = at;
		}
		if (!link) {
			id = atomic_fetch_add_unless(&tree->used, 1, tree->limit);
			if (id == tree->limit)
				return NULL;
			link = &tree->links[id];
			*link = *wanted;
			link->next = tree->links;
			if (!outside)
				node = id;
		}
		/* Pairs with the smp_load_acquire() of the loops over tree->links. */
		smp_store_release(&link->node, twin ? twin->node : node);
	} while (!try_cmpxchg(pprev, &at, link));
	return link;
}

void kmag_link_set_flags(struct kmag_link *link, u8 flags)
{
	u8 old = READ_ONCE(link->flags);

	while (flags & ~old && !try_cmpxchg(&link->flags, &old, old | flags))
		;
}
