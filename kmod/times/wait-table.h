/* SPDX-License-Identifier: GPL-2.0-only */
/* One CPU's waits, added up by where the task waited and by what ended the wait. */
#ifndef KMAG_TIMES_WAIT_TABLE_H
#define KMAG_TIMES_WAIT_TABLE_H

#include <linux/hash.h>

#include "base/comm.h"
#include "base/spinlock.h"

#define KMAG_WAIT_END_BITS 3

struct kmag_wait_key {
	union {
		struct {
			u32 node; /* in which the task left the CPU */
			u32 end; /* from kmag_wait_end_of() */
		};
		u64 word;
	};
	union kmag_comm waker; /* zeroed unless a task ended the wait */
};

struct kmag_wait {
	struct kmag_wait_key key;
	u64 count; /* 0 while the slot is free */
	u64 blocked_ns, runnable_ns;
	u64 longest_ns;
} __aligned(64);

/* A hash table with linear probing. */
struct kmag_wait_table {
	/* A wait ends on any CPU, but mostly on the one where it began. */
	struct kmag_spinlock lock;
	unsigned int mask;
	unsigned int room; /* for new keys */
	struct kmag_wait *slots; /* after the last comes one for the waits that found no room */
};

/* Pack an enum kmag_wait_end and the node of the @waker. */
static inline u32 kmag_wait_end_of(unsigned int end, u32 waker)
{
	return waker << KMAG_WAIT_END_BITS | end;
}

static inline struct kmag_wait *kmag_wait_table_overflow(const struct kmag_wait_table *table)
{
	return &table->slots[table->mask + 1];
}

size_t kmag_wait_table_bytes(unsigned int chain_entries);
int kmag_wait_table_init(struct kmag_wait_table *table, unsigned int chain_entries, int cpu);
void kmag_wait_table_destroy(struct kmag_wait_table *table);
void kmag_wait_table_clear(struct kmag_wait_table *table);
void kmag_wait_table_add(struct kmag_wait_table *table, const struct kmag_wait_key *key,
			 u64 blocked_ns, u64 runnable_ns);

static __always_inline struct kmag_wait *kmag_wait_home(const struct kmag_wait_table *table,
							const struct kmag_wait_key *key)
{
	return &table->slots[hash_64(key->word + key->waker.words[0], 32) & table->mask];
}

static __always_inline bool kmag_wait_has_key(const struct kmag_wait *wait,
					      const struct kmag_wait_key *key)
{
	return wait->key.word == key->word && kmag_comms_are_equal(&wait->key.waker, &key->waker);
}

/* The caller holds the table's lock. */
static __always_inline void kmag_wait_count(struct kmag_wait *wait, u64 blocked_ns, u64 runnable_ns)
{
	wait->blocked_ns += blocked_ns;
	wait->runnable_ns += runnable_ns;
	if (unlikely(blocked_ns + runnable_ns > wait->longest_ns))
		wait->longest_ns = blocked_ns + runnable_ns;
	wait->count++;
}

/* As kmag_wait_table_add(), if the key is in its home slot and the lock is free. */
static __always_inline bool kmag_wait_table_try_add(struct kmag_wait_table *table,
						    const struct kmag_wait_key *key, u64 blocked_ns,
						    u64 runnable_ns)
{
	struct kmag_wait *wait = kmag_wait_home(table, key);
	bool found;

	if (!kmag_spin_trylock(&table->lock))
		return false;
	/* A free slot has a key of zeros, and may just as well serve that key. */
	found = kmag_wait_has_key(wait, key);
	if (likely(found))
		kmag_wait_count(wait, blocked_ns, runnable_ns);
	kmag_spin_unlock(&table->lock);
	return found;
}

#endif
