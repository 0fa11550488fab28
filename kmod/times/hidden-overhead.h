/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * No sample hits a hook that runs with interrupts off. The sample comes late instead, where they are
 * turned on again, and would charge the hook's time to a function such as _raw_spin_unlock_irq().
 * This estimates that time from the number of such calls, so that it can be taken off.
 */
#ifndef KMAG_TIMES_HIDDEN_OVERHEAD_H
#define KMAG_TIMES_HIDDEN_OVERHEAD_H

#include <linux/types.h>

struct kmag_chains;
struct kmag_hidden_overhead;

struct kmag_hidden_overhead *kmag_hidden_overhead_create(const struct kmag_chains *chains);
void kmag_hidden_overhead_add_samples(struct kmag_hidden_overhead *hidden, u32 node, u64 samples);
u64 kmag_sample_ns_at(const struct kmag_hidden_overhead *hidden, u32 node, u64 sample_ns,
		      u64 hooks_ns);

#endif
