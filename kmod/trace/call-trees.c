// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "trace/call-trees.h"

struct kmag_call_trees *kmag_call_trees_create(void)
{
	struct kmag_call_trees *trees = kvzalloc(sizeof(*trees), GFP_KERNEL);

	if (!trees)
		return NULL;
	trees->keys = kmag_ptrset_create();
	if (trees->keys)
		return trees;
	kvfree(trees);
	return NULL;
}

void kmag_call_trees_destroy(struct kmag_call_trees *trees)
{
	if (trees)
		kmag_ptrset_destroy(trees->keys);
	kvfree(trees);
}

struct kmag_call_tree *kmag_call_tree_find(struct kmag_call_trees *trees,
					   const struct task_struct *task,
					   enum kmag_context context)
{
	int index = kmag_ptrset_index(trees->keys, kmag_call_tree_key(task, context));

	return index < 0 ? NULL : &trees->at[index];
}

/* Returns an unused tree for the current task, or NULL if too many are in progress. */
struct kmag_call_tree *kmag_call_tree_add(struct kmag_call_trees *trees, enum kmag_context context)
{
	if (!kmag_ptrset_add(trees->keys, kmag_call_tree_key(current, context)))
		return NULL;
	return kmag_call_tree_find(trees, current, context);
}

/* The removal from the set is a full barrier, after which another task may get @tree. */
void kmag_call_tree_remove(struct kmag_call_trees *trees, struct kmag_call_tree *tree,
			   const struct task_struct *task, enum kmag_context context)
{
	tree->state = KMAG_TREE_UNUSED;
	kmag_ptrset_remove(trees->keys, kmag_call_tree_key(task, context));
}
