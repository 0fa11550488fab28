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
	local64_set(&table->dropped, 0);
}

/*
 * Count @key, and insert it if it is new. If the table is full, count the call as dropped.
 *
 * This runs in the callback, also in NMIs, and must call nothing traceable. The search ends
 * because half of the slots stay free.
 */
void kmag_table_count_slow(struct kmag_table *table, u64 key)
{
	unsigned long offset;

	for (offset = kmag_hash(key);; offset += sizeof(struct kmag_slot)) {
		struct kmag_slot *slot = kmag_table_at(table, offset);
		u64 owner = READ_ONCE(slot->key);

		if (unlikely(!owner)) {
			if (!atomic_add_unless(&table->used, 1, table->limit))
				break;
			owner = cmpxchg64(&slot->key, 0, key);
			if (owner)
				atomic_dec(&table->used); /* an interrupt took the slot first */
			else
				owner = key;
		}
		if (owner == key) {
			local64_inc(&slot->calls);
			return;
		}
	}
	local64_inc(&table->dropped);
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
