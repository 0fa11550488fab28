/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A bounded set of pointers, for use inside the scheduler.
 *
 * No operation allocates, takes a lock or calls a traceable function. A look-up may miss a
 * pointer that is being added. Tasks are kept by the address of their task_struct, since exec
 * can change a pid.
 */
#ifndef KMAG_BASE_PTRSET_H
#define KMAG_BASE_PTRSET_H

#include <kmag/device.h>
#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/log2.h>

#define KMAG_PTRSET_SLOTS (2 * KMAG_TASKS_MAX)

struct kmag_ptrset {
	struct kmag_ptrset_slot {
		const void *ptr; /* NULL while free */
		atomic_t passed;
	} slots[KMAG_PTRSET_SLOTS];
	atomic_t used;
};

/* The index that @ptr has unless it collides with another pointer. */
static __always_inline unsigned int kmag_ptrset_home(const void *ptr)
{
	return hash_ptr(ptr, ilog2(KMAG_PTRSET_SLOTS));
}

/* A quick test that rules out nearly all pointers that are not in @set. */
static __always_inline bool kmag_ptrset_may_have(const struct kmag_ptrset *set, const void *ptr)
{
	const struct kmag_ptrset_slot *slot = &set->slots[kmag_ptrset_home(ptr)];

	return READ_ONCE(slot->ptr) == ptr || atomic_read(&slot->passed);
}

struct kmag_ptrset *kmag_ptrset_create(void);
void kmag_ptrset_destroy(struct kmag_ptrset *set);
void kmag_ptrset_clear(struct kmag_ptrset *set);
bool kmag_ptrset_add(struct kmag_ptrset *set, const void *ptr);
bool kmag_ptrset_remove(struct kmag_ptrset *set, const void *ptr);
bool kmag_ptrset_has(struct kmag_ptrset *set, const void *ptr);
int kmag_ptrset_index(struct kmag_ptrset *set, const void *ptr);

#endif
