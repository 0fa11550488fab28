// SPDX-License-Identifier: GPL-2.0-only
/* Finds or adds the name of a task, inside the scheduler. */
#include <linux/hash.h>

#include "chains/chain-tree.h"
#include "chains/task-names.h"

/* A search ends, because half of the slots stay free. */
static_assert(2 * KMAG_TASK_NAMES_MAX < 1 << KMAG_NAME_SLOT_BITS);

/* The root node for tasks named @comm. KMAG_ROOT if @names is NULL, or does not get the name. */
u32 kmag_task_root(struct kmag_task_names *names, union kmag_comm comm, bool add)
{
	u32 i = hash_64(comm.words[0] + comm.words[1] * GOLDEN_RATIO_64, KMAG_NAME_SLOT_BITS);
	u32 found, own = 0;

	if (!names)
		return KMAG_ROOT;
	for (;; i = (i + 1) % ARRAY_SIZE(names->slots)) {
		/* Pairs with the cmpxchg() below. */
		found = smp_load_acquire(&names->slots[i]);
		if (!found && !add)
			return KMAG_ROOT;
		if (!found && !own) {
			own = atomic_fetch_add_unless(&names->used, 1, KMAG_TASK_NAMES_MAX) + 1;
			if (own > KMAG_TASK_NAMES_MAX)
				break;
			names->names[own] = comm;
		}
		/* If another CPU adds the same name first, our number stays unused. */
		found = found ?: cmpxchg(&names->slots[i], 0, own) ?: own;
		if (kmag_comms_are_equal(&names->names[found], &comm))
			return kmag_root_of_name(found);
	}
	WRITE_ONCE(names->overflowed, true);
	return KMAG_ROOT;
}
