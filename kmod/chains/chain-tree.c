// SPDX-License-Identifier: GPL-2.0-only
#include <linux/log2.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/memory.h"
#include "chains/chain-tree.h"

static size_t kmag_nr_buckets(unsigned int entries)
{
	return roundup_pow_of_two(2 * entries);
}

size_t kmag_tree_bytes(unsigned int entries)
{
	return kmag_nr_buckets(entries) * sizeof(struct kmag_step *) +
	       (KMAG_FIRST_NODE + entries) * sizeof(struct kmag_step);
}

static void kmag_forget_retired(struct kmag_tree *tree)
{
	unsigned long node;
	char *text;

	xa_for_each(&tree->retired, node, text) {
		kfree(text);
		cond_resched();
	}
	xa_destroy(&tree->retired);
}

/* Nobody may be using it. */
void kmag_tree_clear(struct kmag_tree *tree)
{
	unsigned long i;

	for (i = 0; i <= tree->buckets.mask; i++) {
		tree->buckets.heads[i] = tree->steps;
		kmag_yield_at(i);
	}
	kmag_zero(tree->steps, atomic_read(&tree->used) * sizeof(*tree->steps));
	atomic_set(&tree->used, KMAG_FIRST_NODE);
	kmag_forget_retired(tree);
}

/* kmag_tree_exit() also cleans up after a failure. */
int kmag_tree_init(struct kmag_tree *tree, unsigned int entries)
{
	xa_init(&tree->retired);
	tree->buckets.mask = kmag_nr_buckets(entries) - 1;
	tree->limit = KMAG_FIRST_NODE + entries;
	tree->buckets.heads = vmalloc(array_size(kmag_nr_buckets(entries), sizeof(void *)));
	tree->steps = vzalloc(array_size(tree->limit, sizeof(*tree->steps)));
	if (!tree->buckets.heads || !tree->steps)
		return -ENOMEM;
	kmag_tree_clear(tree);
	return 0;
}

void kmag_tree_exit(struct kmag_tree *tree)
{
	kmag_forget_retired(tree);
	vfree(tree->steps);
	vfree(tree->buckets.heads);
}

static bool kmag_is_kin(const struct kmag_step *step, const struct kmag_step *wanted)
{
	return step->key == wanted->key && step->parent == wanted->parent &&
	       !(READ_ONCE(step->flags) & KMAG_STEP_RETIRED);
}

/* Give @step, which nobody can find yet, the node of @kin or else one of its own. */
static void kmag_set_node(struct kmag_tree *tree, struct kmag_step *step,
			  const struct kmag_step *kin)
{
	u32 node = step->flags & KMAG_STEP_OUTSIDE ? KMAG_OUTSIDE : step - tree->steps;

	if (kin) {
		node = kin->node;
		step->flags = (step->flags & ~KMAG_STEP_OUTSIDE) |
			      (READ_ONCE(kin->flags) & KMAG_STEP_OUTSIDE);
	}
	/* Pairs with those who go through the steps by number. */
	smp_store_release(&step->node, node);
}

/*
 * Find or add a step like @wanted. Returns NULL if it is new and the tree is full.
 * It goes to the end of its list, since the busiest steps tend to come first.
 */
struct kmag_step *kmag_tree_add(struct kmag_tree *tree, const struct kmag_step *wanted)
{
	struct kmag_step **link = kmag_bucket_of(&tree->buckets, wanted->key, wanted->parent);
	struct kmag_step *at, *step = NULL, *kin = NULL;
	u32 id;

	do {
		for (; (at = READ_ONCE(*link)) != tree->steps; link = &at->next) {
			/* A step that lost this race stays unused. */
			if (kmag_is_kin(at, wanted) && at->gap == wanted->gap)
				return at;
			if (kmag_is_kin(at, wanted))
				kin = at;
		}
		if (!step) {
			id = atomic_fetch_add_unless(&tree->used, 1, tree->limit);
			if (id == tree->limit)
				return NULL;
			step = &tree->steps[id];
			*step = *wanted;
			step->next = tree->steps;
		}
		kmag_set_node(tree, step, kin);
	} while (!try_cmpxchg(link, &at, step));
	return step;
}

void kmag_step_flag(struct kmag_step *step, u8 flags)
{
	u8 old = READ_ONCE(step->flags);

	while (flags & ~old && !try_cmpxchg(&step->flags, &old, old | flags))
		;
}
