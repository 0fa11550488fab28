// SPDX-License-Identifier: GPL-2.0-only
/*
 * A set of pointers: a hash table with linear probing and no lock.
 *
 * A removal leaves a hole, so a search cannot end at a free slot. Instead each slot counts the
 * members that lie beyond it and whose search passes it.
 */
#include <linux/slab.h>

#include "base/ptrset.h"

struct kmag_ptrset *kmag_ptrset_create(void)
{
	return kvzalloc(sizeof(struct kmag_ptrset), GFP_KERNEL);
}

void kmag_ptrset_destroy(struct kmag_ptrset *set)
{
	kvfree(set);
}

/* Nothing may be using the set. */
void kmag_ptrset_clear(struct kmag_ptrset *set)
{
	memset(set, 0, sizeof(*set));
}

/* The slot that a search for @ptr tries after @step others. */
static struct kmag_ptrset_slot *kmag_probe(struct kmag_ptrset *set, const void *ptr,
					   unsigned int step)
{
	return &set->slots[(kmag_ptrset_home(ptr) + step) % KMAG_PTRSET_SLOTS];
}

/* Returns the step at which @ptr lies, or -1. */
static int kmag_find(struct kmag_ptrset *set, const void *ptr)
{
	int step;

	for (step = 0; step < KMAG_PTRSET_SLOTS; step++) {
		struct kmag_ptrset_slot *slot = kmag_probe(set, ptr, step);

		if (READ_ONCE(slot->ptr) == ptr)
			return step;
		if (!atomic_read(&slot->passed))
			break;
	}
	return -1;
}

/* Returns false if the set is full. The search ends because half of the slots stay free. */
bool kmag_ptrset_add(struct kmag_ptrset *set, const void *ptr)
{
	unsigned int step;

	if (!atomic_add_unless(&set->used, 1, KMAG_TASKS_MAX))
		return false;
	for (step = 0; cmpxchg(&kmag_probe(set, ptr, step)->ptr, NULL, ptr); step++)
		atomic_inc(&kmag_probe(set, ptr, step)->passed);
	return true;
}

/* Returns whether @ptr was in the set. */
bool kmag_ptrset_remove(struct kmag_ptrset *set, const void *ptr)
{
	int step = kmag_find(set, ptr);

	if (step < 0 || cmpxchg(&kmag_probe(set, ptr, step)->ptr, ptr, NULL) != ptr)
		return false;
	while (step--)
		atomic_dec(&kmag_probe(set, ptr, step)->passed);
	atomic_dec(&set->used);
	return true;
}

bool kmag_ptrset_has(struct kmag_ptrset *set, const void *ptr)
{
	return kmag_find(set, ptr) >= 0;
}

/* A number below KMAG_PTRSET_SLOTS that is @ptr's own while it is in the set; or -1. */
int kmag_ptrset_index(struct kmag_ptrset *set, const void *ptr)
{
	int step = kmag_find(set, ptr);

	return step < 0 ? -1 : kmag_probe(set, ptr, step) - set->slots;
}
