/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Numbers the names of tasks, from 1. Each name has a root in the tree of chains, which the root
 * frame of a shadow stack holds. So tasks are kept apart at no cost for a call.
 */
#ifndef KMAG_CHAINS_TASK_NAMES_H
#define KMAG_CHAINS_TASK_NAMES_H

#include <kmag/format.h>

#include "base/comm.h"

#define KMAG_NAME_SLOT_BITS 12

/* A hash table that only grows, and has no lock. Zeroed, it is empty. */
struct kmag_task_names {
	u32 slots[1 << KMAG_NAME_SLOT_BITS]; /* a name's number, or 0 */
	union kmag_comm names[1 + KMAG_TASK_NAMES_MAX];
	atomic_t used;
	bool overflowed;
};

u32 kmag_task_root(struct kmag_task_names *names, union kmag_comm comm, bool add);

#endif
