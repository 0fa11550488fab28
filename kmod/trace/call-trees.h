/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The trees of calls (see <kmag/trace.h>) that are in progress, at most one for each task and
 * context. While the task lives, only it touches its trees, so they need no lock.
 */
#ifndef KMAG_TRACE_CALL_TREES_H
#define KMAG_TRACE_CALL_TREES_H

#include <kmag/format.h>
#include <linux/sched.h>

#include "base/ptrset.h"
#include "trace/speculation.h"

struct kmag_task_name {
	u64 comm[TASK_COMM_LEN / sizeof(u64)];
	pid_t pid;
};

enum kmag_call_tree_state {
	KMAG_TREE_UNUSED,
	KMAG_TREE_SPECULATIVE, /* its events go to @events */
	KMAG_TREE_SPILLED, /* its events go to the ring, though they may prove unwanted */
	KMAG_TREE_KEPT,
};

struct kmag_call_tree {
	enum kmag_call_tree_state state;
	u64 call; /* the id of the outermost call */
	u64 start_ns;
	u64 failures; /* a hash of the calls that failed, or 0 */
	struct kmag_task_name task; /* at the start */
	struct kmag_speculation events;
};

struct kmag_call_trees {
	struct kmag_ptrset *keys;
	struct kmag_call_tree at[KMAG_PTRSET_SLOTS]; /* by the index of their key */
};

struct kmag_call_trees *kmag_call_trees_create(void);
void kmag_call_trees_destroy(struct kmag_call_trees *trees);

/* These may run in any context. @task is only compared. */
struct kmag_call_tree *kmag_call_tree_find(struct kmag_call_trees *trees,
					   const struct task_struct *task,
					   enum kmag_context context);
struct kmag_call_tree *kmag_call_tree_add(struct kmag_call_trees *trees, enum kmag_context context);
void kmag_call_tree_remove(struct kmag_call_trees *trees, struct kmag_call_tree *tree,
			   const struct task_struct *task, enum kmag_context context);

static inline const void *kmag_call_tree_key(const struct task_struct *task,
					     enum kmag_context context)
{
	return (const char *)task + context;
}

static __always_inline bool kmag_current_may_have_tree(const struct kmag_call_trees *trees,
						       enum kmag_context context)
{
	return kmag_ptrset_may_have(trees->keys, kmag_call_tree_key(current, context));
}

static inline struct kmag_task_name kmag_current_name(void)
{
	struct kmag_task_name name = { .pid = current->pid };

	memcpy(name.comm, current->comm, sizeof(name.comm));
	return name;
}

#endif
