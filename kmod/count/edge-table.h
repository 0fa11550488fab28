/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One CPU's count of each edge: a hash table with linear probing, at most half full.
 *
 * The owning CPU counts from any context, so one update may interrupt another at any instruction.
 * Claiming a slot and incrementing it are each atomic, which makes that safe without a lock. Any
 * CPU may read. With chains, any CPU may also add, and all do so with kmag_table_add().
 *
 * Slots never move. Removing one can cut another key off from its home slot. That key is then
 * inserted a second time, so readers add up the slots with equal keys.
 *
 * This file and edge-table.c also compile in user space, for the unit tests and the benchmark.
 * x86/pair-trampoline.S has a copy of kmag_table_count_fast().
 */
#ifndef KMAG_COUNT_EDGE_TABLE_H
#define KMAG_COUNT_EDGE_TABLE_H

#include <asm/local64.h>
#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/log2.h>
#include <linux/sched.h>

/*
 * A multiplicative hash. The factor has 31 bits, so that x86-64 can take it as an immediate. Site
 * and callee then meet at bit 32 of the product, which the shift makes the lowest of a slot's index.
 */
#define KMAG_HASH_FACTOR 0x61c88647
#define KMAG_HASH_SHIFT 28

struct kmag_slot {
	u64 key; /* 0 while free */
	union {
		local64_t calls;
		atomic64_t shared_calls; /* for kmag_table_add() */
	};
};

struct kmag_table {
	unsigned long mask; /* turns a hash into a slot's byte offset */
	unsigned int nr_slots;
	int limit; /* the most slots that may be used */
	atomic_t used;
	atomic64_t dropped; /* calls that found no room */
	struct kmag_slot slots[] ____cacheline_aligned;
};

static inline struct kmag_slot *kmag_table_next(struct kmag_table *table, struct kmag_slot *slot)
{
	size_t next = slot + 1 - table->slots;

	if (next % 4096 == 0 || next == table->nr_slots)
		cond_resched();
	return next < table->nr_slots ? slot + 1 : NULL;
}

/* Visit every slot. This may sleep, as there can be 32 million. A NULL @table has no slots. */
#define kmag_table_for_each(slot, table)                       \
	for ((slot) = (table) ? (table)->slots : NULL; (slot); \
	     (slot) = kmag_table_next(table, slot))

static inline unsigned int kmag_table_slots(unsigned int entries)
{
	return roundup_pow_of_two(2 * entries);
}

static inline unsigned long kmag_table_mask(unsigned int entries)
{
	return (kmag_table_slots(entries) - 1) * sizeof(struct kmag_slot);
}

struct kmag_table *kmag_table_create(unsigned int entries, int node);
void kmag_table_destroy(struct kmag_table *table);
void kmag_table_clear(struct kmag_table *table);
void kmag_table_count_slow(struct kmag_table *table, u64 key);
void kmag_table_add(struct kmag_table *table, u64 key, u64 calls);
u64 kmag_table_remove(struct kmag_table *table, struct kmag_slot *slot);

static __always_inline unsigned long kmag_hash(u64 key)
{
	return key * KMAG_HASH_FACTOR >> KMAG_HASH_SHIFT;
}

/* @offset is a hash that table->mask has been applied to. */
static __always_inline struct kmag_slot *kmag_table_at(struct kmag_table *table,
						       unsigned long offset)
{
	return (void *)table->slots + offset;
}

/* Count @key if it lies in its home slot, as nearly all do. Returns false otherwise. */
static __always_inline bool kmag_table_count_fast(struct kmag_table *table, u64 key)
{
	unsigned long offset = kmag_hash(key) & table->mask;

	/* READ_ONCE() would keep the compiler from folding the load into the compare. */
	if (unlikely(data_race(kmag_table_at(table, offset)->key != key)))
		return false;
	/* Two indexed operands are quicker than computing the slot's address for both. */
	OPTIMIZER_HIDE_VAR(offset);
	local64_inc(&kmag_table_at(table, offset)->calls);
	return true;
}

#endif
