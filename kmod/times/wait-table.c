// SPDX-License-Identifier: GPL-2.0-only
/* Allocates a table of waits, and adds keys to it. */
#include <kmag/format.h>
#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "base/memory.h"
#include "chains/chain-tree.h"
#include "times/wait-table.h"

static_assert(KMAG_NR_WAIT_ENDS <= 1 << KMAG_WAIT_END_BITS);

/* Few chains end in a wait. */
static unsigned int kmag_nr_wait_slots(unsigned int chain_entries)
{
	return roundup_pow_of_two(max(chain_entries / 16, 64U));
}

size_t kmag_wait_table_bytes(unsigned int chain_entries)
{
	return (kmag_nr_wait_slots(chain_entries) + 1) * sizeof(struct kmag_wait);
}

/* Nothing may be adding to the table. */
void kmag_wait_table_clear(struct kmag_wait_table *table)
{
	kmag_zero(table->slots, (table->mask + 2) * sizeof(*table->slots));
	kmag_wait_table_overflow(table)->key.end = kmag_wait_end_of(KMAG_WAIT_UNKNOWN, KMAG_ROOT);
	table->room = table->mask / 4 * 3;
}

int kmag_wait_table_init(struct kmag_wait_table *table, unsigned int chain_entries, int cpu)
{
	unsigned int nr_slots = kmag_nr_wait_slots(chain_entries);

	table->mask = nr_slots - 1;
	table->slots = vmalloc_node(kmag_wait_table_bytes(chain_entries), cpu_to_node(cpu));
	if (!table->slots)
		return -ENOMEM;
	kmag_wait_table_clear(table);
	return 0;
}

void kmag_wait_table_destroy(struct kmag_wait_table *table)
{
	vfree(table->slots);
}

static struct kmag_wait *kmag_find_or_add(struct kmag_wait_table *table,
					  const struct kmag_wait_key *key)
{
	unsigned int i = kmag_wait_home(table, key) - table->slots;

	for (; table->slots[i].count; i = (i + 1) & table->mask)
		if (kmag_wait_has_key(&table->slots[i], key))
			return &table->slots[i];
	if (!table->room)
		return kmag_wait_table_overflow(table);
	table->room--;
	table->slots[i].key = *key;
	return &table->slots[i];
}

/* Interrupts are off. */
void kmag_wait_table_add(struct kmag_wait_table *table, const struct kmag_wait_key *key,
			 u64 blocked_ns, u64 runnable_ns)
{
	kmag_spin_lock(&table->lock);
	kmag_wait_count(kmag_find_or_add(table, key), blocked_ns, runnable_ns);
	kmag_spin_unlock(&table->lock);
}
