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
#include <linux/hash.h>
#include <linux/log2.h>

#define KMAG_PTRSET_SLOTS (2 * KMAG_TASKS_MAX)

struct kmag_ptrset;

/* The index that @ptr has unless it collides with another pointer. */
static __always_inline unsigned int kmag_ptrset_home(const void *ptr)
{
	return hash_ptr(ptr, ilog2(KMAG_PTRSET_SLOTS));
}

struct kmag_ptrset *kmag_ptrset_create(void);
void kmag_ptrset_destroy(struct kmag_ptrset *set);
void kmag_ptrset_clear(struct kmag_ptrset *set);
bool kmag_ptrset_add(struct kmag_ptrset *set, const void *ptr);
bool kmag_ptrset_remove(struct kmag_ptrset *set, const void *ptr);
bool kmag_ptrset_has(struct kmag_ptrset *set, const void *ptr);
int kmag_ptrset_index(struct kmag_ptrset *set, const void *ptr);

#endif
