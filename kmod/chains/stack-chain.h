/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds or adds the node for a place that is no hooked call: where a sample hit, where a waker
 * that is not counted runs, or where a task slept before counting began. The nodes that it adds
 * have no counts.
 *
 * These call traceable functions, with interrupts off and the current context muted. If the tree
 * is full they return the nearest node that it has, and set *@cut.
 */
#ifndef KMAG_CHAINS_STACK_CHAIN_H
#define KMAG_CHAINS_STACK_CHAIN_H

#include "chains/chain-state.h"

/* A sample hit the code that counts calls. */
#define KMAG_IN_HOOK U32_MAX

u32 kmag_node_of_sample(struct kmag_chain_cpu *pcpu, struct pt_regs *regs,
			struct kmag_range trampoline, bool *cut);
u32 kmag_node_of_waker(struct kmag_chain_cpu *pcpu, enum kmag_context context, unsigned long site,
		       unsigned long sp, bool *cut);
u32 kmag_node_of_blocked(struct kmag_chain_cpu *pcpu, struct task_struct *task, bool *cut);

#endif
