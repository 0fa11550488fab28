// SPDX-License-Identifier: GPL-2.0-only
/* Allocates and clears the state of chains, sums them into pairs, and retires unloaded code. */
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/key.h"
#include "base/memory.h"
#include "base/mutex.h"
#include "chains/chain-state.h"
#include "count/cpu-counts.h"
#include "symbols/namer.h"

DEFINE_PER_CPU(struct kmag_chain_cpu *, kmag_this_chain_cpu);

/* The memory that each CPU needs for chains. */
size_t kmag_chain_cpu_bytes(unsigned int entries)
{
	return sizeof(struct kmag_chain_cpu) +
	       (KMAG_FIRST_NODE + entries) * (sizeof(local64_t) + sizeof(u64));
}

/* The memory that all CPUs share: the tree and the pool of shadow stacks. */
size_t kmag_chains_bytes(unsigned int entries)
{
	return kmag_tree_bytes(entries) + kmag_shadow_pool_bytes();
}

/* @under must outlive the chains. */
struct kmag_chains *kmag_chains_create(unsigned int entries, const char *under, bool by_task)
{
	struct kmag_chains *chains = kvzalloc(struct_size(chains, cpus, nr_cpu_ids), GFP_KERNEL);

	if (!chains)
		return NULL;
	chains->under = under;
	xa_init(&chains->retired);
	if (by_task)
		chains->names = vzalloc(sizeof(*chains->names));
	if ((chains->names || !by_task) && !kmag_tree_init(&chains->tree, entries))
		chains->pool = kmag_shadow_pool_create();
	if (chains->pool)
		return chains;
	kmag_chains_destroy(chains);
	return NULL;
}

/* Other CPUs may be counting, and a snapshot may be reading. */
int kmag_chains_add_cpu(struct kmag_chains *chains, int cpu)
{
	struct kmag_chain_cpu *pcpu;

	if (chains->cpus[cpu])
		return 0;
	pcpu = vzalloc_node(kmag_chain_cpu_bytes(chains->tree.limit - KMAG_FIRST_NODE),
			    cpu_to_node(cpu));
	if (!pcpu)
		return -ENOMEM;
	pcpu->chains = chains;
	pcpu->summed = (u64 *)&pcpu->counts[chains->tree.limit];
	/* Pairs with kmag_chain_cpu_of(). */
	smp_store_release(&chains->cpus[cpu], pcpu);
	return 0;
}

static void kmag_forget_retired(struct kmag_chains *chains)
{
	unsigned long node;
	char *text;

	xa_for_each(&chains->retired, node, text) {
		kfree(text);
		cond_resched();
	}
	xa_destroy(&chains->retired);
}

void kmag_chains_destroy(struct kmag_chains *chains)
{
	int cpu;

	if (!chains)
		return;
	for_each_possible_cpu(cpu)
		vfree(chains->cpus[cpu]);
	vfree(chains->names);
	kmag_shadow_pool_destroy(chains->pool);
	kmag_tree_destroy(&chains->tree);
	kmag_forget_retired(chains);
	kvfree(chains);
}

/* Empty the tree and zero its counts. No CPU may be counting. */
void kmag_chains_clear(struct kmag_chains *chains)
{
	struct kmag_chain_cpu *pcpu;
	int cpu;

	for_each_possible_cpu(cpu) {
		pcpu = kmag_chain_cpu_of(chains, cpu);
		if (!pcpu)
			continue;
		kmag_zero(pcpu->counts, atomic_read(&chains->tree.used) * sizeof(*pcpu->counts));
		kmag_zero(pcpu->summed, atomic_read(&chains->tree.used) * sizeof(*pcpu->summed));
		memset(pcpu->stale, 0, sizeof(pcpu->stale));
		memset(pcpu->unchained, 0, sizeof(pcpu->unchained));
		local64_set(&pcpu->missed, 0);
	}
	kmag_tree_clear(&chains->tree);
	if (chains->names)
		memset(chains->names, 0, sizeof(*chains->names));
	kmag_forget_retired(chains);
}

/* Discard all shadow stacks before counting starts: they have missed the calls in between. */
void kmag_chains_restart(struct kmag_chains *chains)
{
	struct kmag_chain_cpu *pcpu;
	int cpu, i;

	kmag_shadow_pool_clear(chains->pool);
	for_each_possible_cpu(cpu) {
		pcpu = kmag_chain_cpu_of(chains, cpu);
		if (!pcpu)
			continue;
		pcpu->running = pcpu->previous = NULL;
		pcpu->counted = false;
		for (i = 0; i < ARRAY_SIZE(pcpu->levels); i++) {
			pcpu->levels[i].shadow.size = 0;
			pcpu->levels[i].shadow.frames->node = KMAG_ROOT;
		}
	}
}

static void kmag_sum_node(struct kmag_chain_cpu *pcpu, struct kmag_table *table, u32 id)
{
	const struct kmag_link *link = &pcpu->chains->tree.links[id];
	u64 calls = local64_read(&pcpu->counts[id]) - pcpu->summed[id];
	u8 flags;

	/* Pairs with kmag_tree_add(). */
	if (!calls || !smp_load_acquire(&link->node))
		return;
	pcpu->summed[id] += calls;
	flags = READ_ONCE(link->flags);
	if (flags & KMAG_LINK_HANDOFF)
		return;
	/* The key of a retired node may name other code by now. */
	if (flags & KMAG_LINK_RETIRED)
		atomic64_add(calls, &table->dropped);
	else
		kmag_table_add(table, link->key, calls);
}

/*
 * A call is counted only in its node. Add what the nodes have gained to the CPUs' tables of pairs,
 * before those are read. @chains may be NULL, and counting may go on.
 */
void kmag_chains_sum_pairs(struct kmag_chains *chains, const struct kmag_counts *counts)
{
	int cpu;
	u32 id;

	lockdep_assert_held(&kmag_lock);

	if (!chains)
		return;
	for_each_cpu(cpu, counts->cpumask) {
		/* A CPU gets its table after its chains. */
		struct kmag_table *table = kmag_table_of(counts, cpu);
		u32 used = table ? atomic_read(&chains->tree.used) : 0;

		for (id = KMAG_FIRST_NODE; id < used; id++) {
			kmag_sum_node(kmag_chain_cpu_of(chains, cpu), table, id);
			kmag_resched_at(id);
		}
		cond_resched();
	}
}

/* Other functions may come to lie where the unwatched ones were. */
static void kmag_forget_unwatched(struct kmag_chains *chains)
{
	int cpu, i;

	for_each_possible_cpu(cpu) {
		struct kmag_chain_cpu *pcpu = kmag_chain_cpu_of(chains, cpu);

		for (i = 0; pcpu && i < ARRAY_SIZE(pcpu->unwatched); i++)
			WRITE_ONCE(pcpu->unwatched[i], 0);
	}
}

/*
 * Retire the links that have their site or callee in @text, so that no call finds them again.
 * Each such node keeps its name, which must be looked up before the code is freed.
 */
void kmag_chains_retire(struct kmag_chains *chains, struct kmag_range text,
			struct kmag_namer *namer)
{
	struct kmag_tree *tree = &chains->tree;
	u32 id;

	kmag_forget_unwatched(chains);
	for (id = KMAG_FIRST_NODE; id < atomic_read(&tree->used); id++) {
		struct kmag_link *link = &tree->links[id];
		/* Pairs with kmag_tree_add(). */
		u32 node = smp_load_acquire(&link->node);
		const char *name;
		char *copy;

		kmag_resched_at(id);
		if (!node || READ_ONCE(link->flags) & KMAG_LINK_RETIRED ||
		    !kmag_edge_touches(link->key, text))
			continue;
		kmag_link_set_flags(link, KMAG_LINK_RETIRED);
		if (node != id || !namer)
			continue;
		/* If this fails, the snapshot shows the node as unknown. */
		name = kmag_name_edge(namer, kmag_link_edge(link));
		copy = IS_ERR(name) ? NULL : kstrdup(name, KMAG_GFP_MAYFAIL);
		if (copy && xa_err(xa_store(&chains->retired, id, copy, KMAG_GFP_MAYFAIL)))
			kfree(copy);
		cond_resched();
	}
}
