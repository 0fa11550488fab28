/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts the samples of CPU time that fall due while kmag unwinds a stack. Interrupts are off then,
 * so such a sample comes late, and could be taken for one of the code that turns them on again.
 */
#ifndef KMAG_CHAINS_DUE_SAMPLES_H
#define KMAG_CHAINS_DUE_SAMPLES_H

#include <linux/timekeeping.h>

/* Not a round millisecond, so that it keeps step with neither the tick nor a program's timer. */
#define KMAG_SAMPLE_NS 997000

struct kmag_due_samples {
	u64 next_ns; /* on the monotonic clock; 0 while this CPU's sampling timer is not running */
	u64 in_unwinder; /* since the last sample */
};

/* How many samples are due by now. This may call a traceable function. */
static inline u64 kmag_nr_due_samples(const struct kmag_due_samples *due)
{
	u64 now = due->next_ns && !in_nmi() ? ktime_get_mono_fast_ns() : 0;

	return now && now >= due->next_ns ? 1 + (now - due->next_ns) / KMAG_SAMPLE_NS : 0;
}

/* An unwinding has ended, before which @nr_before samples were due. */
static inline void kmag_note_unwinding(struct kmag_due_samples *due, u64 nr_before)
{
	u64 nr = kmag_nr_due_samples(due);

	if (nr > nr_before)
		due->in_unwinder += nr - nr_before;
}

#endif
