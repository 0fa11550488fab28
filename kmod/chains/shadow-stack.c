// SPDX-License-Identifier: GPL-2.0-only
/* Sets up shadow stacks, and remembers the return hooks that may stand in for a frame's site. */
#include <linux/atomic.h>

#include "chains/shadow-stack.h"

/* No stack holds this value, as it is neither an address nor a likely number. */
#define KMAG_NO_HOOK 0xdead4b4d41474e48UL

const unsigned long kmag_root_return = ~0UL;
unsigned long kmag_return_hooks[2] __read_mostly = { KMAG_NO_HOOK, KMAG_NO_HOOK };

/* There can be two return hooks: that of function_graph and that of kretprobes. */
void kmag_note_return_hook(unsigned long hook)
{
	unsigned long first = cmpxchg(&kmag_return_hooks[0], KMAG_NO_HOOK, hook);

	if (first != KMAG_NO_HOOK && first != hook)
		WRITE_ONCE(kmag_return_hooks[1], hook);
}

void kmag_shadow_init(struct kmag_shadow *shadow, unsigned long top, unsigned int size,
		      bool of_task)
{
	shadow->top = top;
	shadow->size = size;
	shadow->frames[0].slot = KMAG_ROOT_SLOT;
	shadow->newest = shadow->frames;
	shadow->last = &shadow->frames[KMAG_CHAIN_DEPTH];
	shadow->fresh = true;
	shadow->of_task = of_task;
}
