// SPDX-License-Identifier: GPL-2.0-only
/* Allocates, clears and adds up the CPUs' tables, and archives the edges of unloaded code. */
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "count/cpu-counts.h"
#include "symbols/namer.h"

/* The memory that kmag_cpu_counts_init() takes. */
u64 kmag_cpu_counts_bytes(unsigned int entries, bool intervals)
{
	u64 slots = kmag_table_slots(entries);

	return slots *
	       (sizeof(struct kmag_slot) + (intervals ? sizeof(struct kmag_sent_count) : 0));
}

int kmag_cpu_counts_init(struct kmag_cpu_counts *own, int cpu, unsigned int entries, bool intervals)
{
	*own = (struct kmag_cpu_counts){ kmag_table_create(entries, cpu_to_node(cpu)) };
	if (!own->table)
		return -ENOMEM;
	if (!intervals)
		return 0;
	own->sent = vzalloc(array_size(own->table->nr_slots, sizeof(*own->sent)));
	if (!own->sent) {
		kmag_table_destroy(own->table);
		return -ENOMEM;
	}
	return 0;
}

void kmag_cpu_counts_destroy(struct kmag_cpu_counts *own)
{
	vfree(own->sent);
	kmag_table_destroy(own->table);
}

/* @counts must be zeroed. All CPUs start as wanted, and none has a table. */
int kmag_counts_init(struct kmag_counts *counts)
{
	counts->cpus = kvcalloc(nr_cpu_ids, sizeof(*counts->cpus), GFP_KERNEL);
	if (!counts->cpus)
		return -ENOMEM;
	if (!zalloc_cpumask_var(&counts->wanted, GFP_KERNEL))
		goto err_cpus;
	if (!zalloc_cpumask_var(&counts->cpumask, GFP_KERNEL))
		goto err_wanted;
	cpumask_copy(counts->wanted, cpu_possible_mask);
	return 0;

err_wanted:
	free_cpumask_var(counts->wanted);
err_cpus:
	kvfree(counts->cpus);
	return -ENOMEM;
}

void kmag_counts_destroy(struct kmag_counts *counts)
{
	int cpu;

	for_each_cpu(cpu, counts->cpumask)
		kmag_cpu_counts_destroy(&counts->cpus[cpu]);
	kmag_archive_clear(&counts->archive);
	free_cpumask_var(counts->cpumask);
	free_cpumask_var(counts->wanted);
	kvfree(counts->cpus);
}

/* Add the wanted CPUs that are present to the mask. If there is none, take the first wanted CPU. */
void kmag_counts_choose_cpus(struct kmag_counts *counts)
{
	int cpu;

	for_each_cpu_and(cpu, counts->wanted, cpu_present_mask)
		cpumask_set_cpu(cpu, counts->cpumask);
	if (cpumask_empty(counts->cpumask))
		cpumask_set_cpu(cpumask_first(counts->wanted), counts->cpumask);
}

/* Take over the memory of @own for @cpu. Others may be reading @counts meanwhile. */
void kmag_counts_add_cpu(struct kmag_counts *counts, int cpu, const struct kmag_cpu_counts *own)
{
	counts->cpus[cpu].sent = own->sent;
	/* Pairs with kmag_table_of(). */
	smp_store_release(&counts->cpus[cpu].table, own->table);
	cpumask_set_cpu(cpu, counts->cpumask);
}

/* No CPU may be counting. */
void kmag_counts_clear(struct kmag_counts *counts)
{
	int cpu;

	for_each_cpu(cpu, counts->cpumask) {
		struct kmag_table *table = kmag_table_of(counts, cpu);

		if (table)
			kmag_table_clear(table);
		counts->cpus[cpu].archived = 0;
		counts->cpus[cpu].unarchived = 0;
	}
	kmag_archive_clear(&counts->archive);
}

/* Move a slot to the archive, under the names that its addresses have now. */
static void kmag_retire_slot(struct kmag_counts *counts, int cpu, struct kmag_slot *slot,
			     struct kmag_namer *namer)
{
	const char *text = namer ? kmag_name_edge(namer, slot->key) : NULL;
	struct kmag_cpu_counts *own = &counts->cpus[cpu];
	u64 calls = kmag_table_remove(own->table, slot);
	struct kmag_archive_row *row = NULL;
	struct kmag_sent_count sent = {};

	if (own->sent)
		swap(sent, own->sent[slot - own->table->slots]);
	if (!IS_ERR_OR_NULL(text))
		row = kmag_archive_get(&counts->archive, cpu, text);
	if (!row) {
		own->unarchived += calls;
		return;
	}
	row->calls += calls;
	row->sent.calls += sent.calls;
	own->archived += calls;
}

/*
 * Archive the edges that have their site or callee in @text, where no code may be running.
 * Without a @namer their calls count as dropped.
 */
void kmag_counts_retire(struct kmag_counts *counts, struct kmag_range text,
			struct kmag_namer *namer)
{
	struct kmag_slot *slot;
	int cpu;

	for_each_cpu(cpu, counts->cpumask) {
		struct kmag_table *table = kmag_table_of(counts, cpu);

		kmag_table_for_each(slot, table) {
			u64 key = READ_ONCE(slot->key);

			if (key && kmag_edge_touches(key, text)) {
				kmag_retire_slot(counts, cpu, slot, namer);
				cond_resched();
			}
		}
	}
}

u64 kmag_counts_counted(const struct kmag_counts *counts, int cpu)
{
	struct kmag_table *table = kmag_table_of(counts, cpu);
	u64 calls = counts->cpus[cpu].archived;
	struct kmag_slot *slot;

	kmag_table_for_each(slot, table)
		calls += local64_read(&slot->calls);
	return calls;
}

u64 kmag_counts_dropped(const struct kmag_counts *counts, int cpu)
{
	struct kmag_table *table = kmag_table_of(counts, cpu);

	return counts->cpus[cpu].unarchived + (table ? atomic64_read(&table->dropped) : 0);
}

unsigned int kmag_counts_edges(const struct kmag_counts *counts, int cpu)
{
	struct kmag_table *table = kmag_table_of(counts, cpu);

	return table ? atomic_read(&table->used) : 0;
}
