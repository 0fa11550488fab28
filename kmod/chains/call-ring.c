// SPDX-License-Identifier: GPL-2.0-only
/* Writes an entry into a ring. x86/ring-trampoline.S does the same for most calls. */
#include <linux/timex.h>

#include "chains/call-ring.h"
#include "count/clock.h"

static __always_inline u64 kmag_ring_time(const struct kmag_ring *ring, enum kmag_ring_mode mode)
{
#ifdef CONFIG_X86_64
	if (likely(mode == KMAG_RING_TSC))
		return rdtsc();
#endif
	return kmag_clock_monotonic(ring->clock) | (u64)KMAG_EPOCH_IN_NS << 32;
}

/* End the epoch @old, unless an interrupt has done so meanwhile. */
static noinline void kmag_ring_set_epoch(struct kmag_ring *ring, u32 old, u32 epoch)
{
	u64 head, next;

	do {
		head = local64_read(&ring->head);
		if (lower_32_bits(head) != old)
			return;
		next = head + KMAG_RING_STEP - old + epoch;
	} while (local64_cmpxchg(&ring->head, head, next) != head);
	kmag_ring_store(ring, upper_32_bits(head), kmag_entry_what(KMAG_ENTRY_EPOCH, 0), old);
}

/* @ring is this CPU's, and preemption is off. No call that this makes is counted. */
void kmag_ring_add(struct kmag_ring *ring, u32 what)
{
	enum kmag_ring_mode mode;

	while ((mode = READ_ONCE(ring->mode)) != KMAG_RING_OFF) {
		u64 head = kmag_ring_reserve(ring, 1);
		u64 now = kmag_ring_time(ring, mode);

		if (likely(upper_32_bits(now) == lower_32_bits(head))) {
			kmag_ring_store(ring, upper_32_bits(head), what, now);
			return;
		}
		kmag_ring_store(ring, upper_32_bits(head), kmag_entry_what(KMAG_ENTRY_VOID, 0), 0);
		kmag_ring_set_epoch(ring, head, upper_32_bits(now));
	}
}
