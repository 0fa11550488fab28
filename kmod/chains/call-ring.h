/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One CPU's latest calls, in order. A node's number implies the call's whole stack, so an entry
 * needs only that and a time.
 *
 * Any context of the CPU may write, with preemption off. A writer reserves its entry first and
 * reads the clock then, so an entry that was interrupted is later than the one after it.
 *
 * An entry has the low half of the time. The high half is the ring's epoch, which shares a word
 * with the position, so that one instruction reserves an entry and tells in which epoch it lies.
 */
#ifndef KMAG_CHAINS_CALL_RING_H
#define KMAG_CHAINS_CALL_RING_H

#include <asm/local64.h>
#include <kmag/format.h>

#include "chains/chain-tree.h"

/* The first kinds of entry are those of enum kmag_step. */
enum kmag_entry_kind {
	KMAG_ENTRY_TAIL = KMAG_NR_STEPS, /* a call on the previous task's stack, in a task switch */
	KMAG_ENTRY_EPOCH, /* @time is the epoch of the entries before it */
	KMAG_ENTRY_OWNER, /* with the data after it, the task of the entries before it */
	KMAG_ENTRY_DATA,
	KMAG_ENTRY_VOID, /* reserved in an epoch that was over */
};

#define KMAG_ENTRY_SHIFT 28
#define KMAG_ENTRY_VALUE_MAX ((1U << KMAG_ENTRY_SHIFT) - 1)

/* A zeroed entry has never been written. */
struct kmag_ring_entry {
	u32 what; /* the kind, and below it a value: for a call, the node */
	u32 time;
};

/* A mode is also the lowest node that the trampoline may write by itself. */
enum kmag_ring_mode {
	KMAG_RING_TSC = KMAG_FIRST_NODE, /* times are ticks */
	/* Times are nanoseconds, and epochs have KMAG_EPOCH_IN_NS. */
	KMAG_RING_MONOTONIC = KMAG_ENTRY_VALUE_MAX + 1,
	KMAG_RING_OFF,
};

/* What becomes of the previous task's last calls, which it makes after the task switch's marks. */
enum kmag_tail {
	KMAG_TAIL_DROPPED, /* that task's calls are not counted */
	KMAG_TAIL_KEPT,
	KMAG_TAIL_PASSED_ON, /* no mark names that task, so they are the next one's */
};

#define KMAG_EPOCH_IN_NS (1U << 31)
#define KMAG_RING_STEP (1UL << 32)

struct kmag_clock;

struct kmag_ring {
	local64_t head; /* the next position, and in the low half the epoch */
	u32 mask;
	u32 mode;
	const struct kmag_clock *clock;
	enum kmag_tail tail;
	struct kmag_ring_entry entries[];
};

static inline u32 kmag_entry_what(unsigned int kind, u32 value)
{
	return kind << KMAG_ENTRY_SHIFT | value;
}

static inline unsigned int kmag_entry_kind(struct kmag_ring_entry entry)
{
	return entry.what >> KMAG_ENTRY_SHIFT;
}

static inline u32 kmag_entry_value(struct kmag_ring_entry entry)
{
	return entry.what & KMAG_ENTRY_VALUE_MAX;
}

static inline bool kmag_ring_is_on(const struct kmag_ring *ring)
{
	return READ_ONCE(ring->mode) != KMAG_RING_OFF;
}

static inline u32 kmag_ring_position(const struct kmag_ring *ring)
{
	return upper_32_bits(local64_read(&ring->head));
}

/* The kind and value of the newest entry. */
static inline u32 kmag_ring_newest(const struct kmag_ring *ring)
{
	return ring->entries[(kmag_ring_position(ring) - 1) & ring->mask].what;
}

/* Reserve @nr entries. Returns the head as it was. */
static __always_inline u64 kmag_ring_reserve(struct kmag_ring *ring, unsigned int nr)
{
	return local64_add_return(nr * KMAG_RING_STEP, &ring->head) - nr * KMAG_RING_STEP;
}

static __always_inline void kmag_ring_store(struct kmag_ring *ring, u32 position, u32 what,
					    u32 time)
{
	ring->entries[position & ring->mask] = (struct kmag_ring_entry){ what, time };
}

void kmag_ring_add(struct kmag_ring *ring, u32 what);

#endif
