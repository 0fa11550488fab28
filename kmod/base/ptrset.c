// SPDX-License-Identifier: GPL-2.0-only
/* A set of pointers: a hash table with a fixed supply of members. */
#include <kmag/device.h>
#include <linux/hash.h>
#include <linux/list.h>
#include <linux/slab.h>

#include "base/ptrset.h"
#include "base/spinlock.h"

#define KMAG_PTRSET_BITS 12

struct kmag_member {
	struct hlist_node node;
	const void *ptr;
};

struct kmag_ptrset {
	arch_spinlock_t lock;
	struct hlist_head unused;
	struct hlist_head buckets[1 << KMAG_PTRSET_BITS];
	struct kmag_member members[KMAG_TASKS_MAX];
};

struct kmag_ptrset *kmag_ptrset_create(void)
{
	struct kmag_ptrset *set = kvzalloc(sizeof(*set), GFP_KERNEL);
	int i;

	if (!set)
		return NULL;
	set->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	for (i = 0; i < ARRAY_SIZE(set->members); i++)
		hlist_add_head(&set->members[i].node, &set->unused);
	return set;
}

void kmag_ptrset_destroy(struct kmag_ptrset *set)
{
	kvfree(set);
}

static struct hlist_head *kmag_bucket(struct kmag_ptrset *set, const void *ptr)
{
	return &set->buckets[hash_ptr(ptr, KMAG_PTRSET_BITS)];
}

static struct kmag_member *kmag_find(struct kmag_ptrset *set, const void *ptr)
{
	struct kmag_member *member;

	hlist_for_each_entry(member, kmag_bucket(set, ptr), node)
		if (member->ptr == ptr)
			break;
	return member;
}

/* Returns false if the set is full. */
bool kmag_ptrset_add(struct kmag_ptrset *set, const void *ptr)
{
	struct kmag_member *member;

	kmag_spin_lock(&set->lock);
	member = hlist_entry_safe(set->unused.first, struct kmag_member, node);
	if (member) {
		hlist_del(&member->node);
		member->ptr = ptr;
		hlist_add_head(&member->node, kmag_bucket(set, ptr));
	}
	kmag_spin_unlock(&set->lock);
	return member;
}

/* A pointer is never added while another CPU looks it up, so an empty bucket needs no lock. */
static bool kmag_bucket_is_empty(struct kmag_ptrset *set, const void *ptr)
{
	return hlist_empty(kmag_bucket(set, ptr));
}

/* Returns whether @ptr was in the set. */
bool kmag_ptrset_remove(struct kmag_ptrset *set, const void *ptr)
{
	struct kmag_member *member;

	if (kmag_bucket_is_empty(set, ptr))
		return false;

	kmag_spin_lock(&set->lock);
	member = kmag_find(set, ptr);
	if (member) {
		hlist_del(&member->node);
		hlist_add_head(&member->node, &set->unused);
	}
	kmag_spin_unlock(&set->lock);
	return member;
}

bool kmag_ptrset_has(struct kmag_ptrset *set, const void *ptr)
{
	bool found;

	if (kmag_bucket_is_empty(set, ptr))
		return false;

	kmag_spin_lock(&set->lock);
	found = kmag_find(set, ptr);
	kmag_spin_unlock(&set->lock);
	return found;
}
