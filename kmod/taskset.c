// SPDX-License-Identifier: GPL-2.0-only
#include <kmag/device.h>
#include <linux/hash.h>
#include <linux/list.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "taskset.h"

#define KMAG_TASKSET_BITS 12

struct kmag_member {
	struct hlist_node node;
	const struct task_struct *task;
};

struct kmag_taskset {
	raw_spinlock_t lock;
	struct hlist_head unused;
	struct hlist_head buckets[1 << KMAG_TASKSET_BITS];
	struct kmag_member members[KMAG_TASKS_MAX];
};

struct kmag_taskset *kmag_taskset_create(void)
{
	struct kmag_taskset *set = kvzalloc(sizeof(*set), GFP_KERNEL);
	int i;

	if (!set)
		return NULL;
	raw_spin_lock_init(&set->lock);
	for (i = 0; i < ARRAY_SIZE(set->members); i++)
		hlist_add_head(&set->members[i].node, &set->unused);
	return set;
}

void kmag_taskset_destroy(struct kmag_taskset *set)
{
	kvfree(set);
}

static struct hlist_head *kmag_bucket(struct kmag_taskset *set, const struct task_struct *task)
{
	return &set->buckets[hash_ptr(task, KMAG_TASKSET_BITS)];
}

static struct kmag_member *kmag_find(struct kmag_taskset *set, const struct task_struct *task)
{
	struct kmag_member *member;

	lockdep_assert_held(&set->lock);

	hlist_for_each_entry(member, kmag_bucket(set, task), node)
		if (member->task == task)
			break;
	return member;
}

/* Returns false if the set is full. */
bool kmag_taskset_add(struct kmag_taskset *set, const struct task_struct *task)
{
	struct kmag_member *member;

	raw_spin_lock(&set->lock);
	member = hlist_entry_safe(set->unused.first, struct kmag_member, node);
	if (member) {
		hlist_del(&member->node);
		member->task = task;
		hlist_add_head(&member->node, kmag_bucket(set, task));
	}
	raw_spin_unlock(&set->lock);
	return member;
}

void kmag_taskset_remove(struct kmag_taskset *set, const struct task_struct *task)
{
	struct kmag_member *member;

	raw_spin_lock(&set->lock);
	member = kmag_find(set, task);
	if (member) {
		hlist_del(&member->node);
		hlist_add_head(&member->node, &set->unused);
	}
	raw_spin_unlock(&set->lock);
}

bool kmag_taskset_has(struct kmag_taskset *set, const struct task_struct *task)
{
	bool found;

	/* A task joins before it runs, or by itself, so strangers can skip the lock. */
	if (hlist_empty(kmag_bucket(set, task)))
		return false;

	raw_spin_lock(&set->lock);
	found = kmag_find(set, task);
	raw_spin_unlock(&set->lock);
	return found;
}
