// SPDX-License-Identifier: GPL-2.0-only
/* Allocates an edge table, and inserts and removes its keys. */
#include <linux/overflow.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#include "count/edge-table.h"

struct kmag_table *kmag_table_create(unsigned int entries, int node)
{
	unsigned int nr_slots = kmag_table_slots(entries);
	struct kmag_table *table;

	table = vzalloc_node(struct_size(table, slots, nr_slots), node);
	if (!table)
		return NULL;
	table->mask = kmag_table_mask(entries);
	table->nr_slots = nr_slots;
	table->limit = entries;
	return table;
}

void kmag_table_destroy(struct kmag_table *table)
{
	vfree(table);
}

/* No CPU may be counting in @table. */
void kmag_table_clear(struct kmag_table *table)
{
	struct kmag_slot *slot;

	kmag_table_for_each(slot, table)
		memset(slot, 0, sizeof(*slot));
	atomic_set(&table->used, 0);
	atomic64_set(&table->dropped, 0);
}

/*
 * Find the slot of @key, and insert the key if it is new. Returns NULL if the table is full.
 *
 * This runs in the callback, also in NMIs, and must call nothing traceable. The search ends
 * because half of the slots stay free.
 */
static __always_inline struct kmag_slot *kmag_table_get(struct kmag_table *table, u64 key)
{
	unsigned long offset;

	for (offset = kmag_hash(key);; offset += sizeof(struct kmag_slot)) {
		struct kmag_slot *slot = kmag_table_at(table, offset & table->mask);
		u64 owner = READ_ONCE(slot->key);

		if (unlikely(!owner)) {
			if (!atomic_add_unless(&table->used, 1, table->limit))
				return NULL;
			owner = cmpxchg64(&slot->key, 0, key);
			if (!owner)
				return slot;
			atomic_dec(&table->used); /* another writer took the slot first */
		}
		if (owner == key)
			return slot;
	}
}

/* Count a call of @key on the table's own CPU. If the table is full, count it as dropped. */
void kmag_table_count_slow(struct kmag_table *table, u64 key)
{
	struct kmag_slot *slot = kmag_table_get(table, key);

	if (likely(slot))
		local64_inc(&slot->calls);
	else
		atomic64_inc(&table->dropped);
}

/* Count @calls of @key from any CPU. The table's own CPU must then count in no other way. */
void kmag_table_add(struct kmag_table *table, u64 key, u64 calls)
{
	struct kmag_slot *slot = kmag_table_get(table, key);

	atomic64_add(calls, slot ? &slot->shared_calls : &table->dropped);
}

/*
 * Free a slot, from any CPU, and return its count. The code of its edge must be unable to run.
 * Other edges may be counted meanwhile.
 */
u64 kmag_table_remove(struct kmag_table *table, struct kmag_slot *slot)
{
	u64 calls = local64_read(&slot->calls);

	local64_set(&slot->calls, 0);
	/* Pairs with the cmpxchg64() that claims the slot next: its count must start at 0. */
	smp_store_release(&slot->key, 0);
	atomic_dec(&table->used);
	return calls;
}
