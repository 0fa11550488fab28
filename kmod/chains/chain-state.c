// SPDX-License-Identifier: GPL-2.0-only
/* Allocates and clears the state of chains, and gives a CPU its shadow stack at a task switch. */
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/key.h"
#include "base/memory.h"
#include "chains/chain-state.h"
#include "chains/fastpath-cache.h"
#include "symbols/namer.h"

DEFINE_PER_CPU(struct kmag_chain_cpu *, kmag_this_chain_cpu);

/* The memory that each CPU needs for chains. */
size_t kmag_chain_cpu_bytes(unsigned int entries)
{
	return sizeof(struct kmag_chain_cpu) + (KMAG_FIRST_NODE + entries) * sizeof(local64_t);
}

/* The memory that all CPUs share: the tree and the pool of shadow stacks. */
size_t kmag_chains_bytes(unsigned int entries)
{
	return kmag_tree_bytes(entries) + kmag_shadow_pool_bytes();
}

/* @under must outlive the chains. */
struct kmag_chains *kmag_chains_create(unsigned int entries, const char *under)
{
	struct kmag_chains *chains = kvzalloc(struct_size(chains, cpus, nr_cpu_ids), GFP_KERNEL);

	if (!chains)
		return NULL;
	chains->under = under;
	if (!kmag_tree_init(&chains->tree, entries))
		chains->pool = kmag_shadow_pool_create();
	if (chains->pool)
		return chains;
	kmag_chains_destroy(chains);
	return NULL;
}

/* Other CPUs may be counting, and a snapshot may be reading. */
int kmag_chains_add_cpu(struct kmag_chains *chains, int cpu)
{
	struct kmag_chain_cpu *pcpu = vzalloc_node(
		kmag_chain_cpu_bytes(chains->tree.limit - KMAG_FIRST_NODE), cpu_to_node(cpu));

	if (!pcpu)
		return -ENOMEM;
	pcpu->chains = chains;
	/* Pairs with kmag_chain_cpu_of(). */
	smp_store_release(&chains->cpus[cpu], pcpu);
	return 0;
}

void kmag_chains_destroy(struct kmag_chains *chains)
{
	int cpu;

	if (!chains)
		return;
	for_each_possible_cpu(cpu)
		vfree(chains->cpus[cpu]);
	kmag_shadow_pool_destroy(chains->pool);
	kmag_tree_destroy(&chains->tree);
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
		memset(pcpu->stale, 0, sizeof(pcpu->stale));
		memset(pcpu->unchained, 0, sizeof(pcpu->unchained));
		local64_set(&pcpu->missed, 0);
	}
	kmag_tree_clear(&chains->tree);
}

/* Discard all shadow stacks before counting starts: they have missed the calls in between. */
void kmag_chains_restart(struct kmag_chains *chains)
{
	struct kmag_chain_cpu *pcpu;
	int cpu;

	kmag_shadow_pool_clear(chains->pool);
	for_each_possible_cpu(cpu) {
		pcpu = kmag_chain_cpu_of(chains, cpu);
		if (pcpu)
			pcpu->levels[0].shadow.size = pcpu->levels[1].shadow.size = 0;
	}
}

static bool kmag_is_spare(const struct kmag_chain_cpu *pcpu, const struct kmag_shadow *shadow)
{
	return shadow == &pcpu->spares[0] || shadow == &pcpu->spares[1];
}

static void kmag_put_shadow(struct kmag_chain_cpu *pcpu, struct kmag_shadow *shadow)
{
	if (shadow && !kmag_is_spare(pcpu, shadow))
		kmag_shadow_pool_put(pcpu->chains->pool, shadow);
}

/* Set up the spare shadow that is not @taken, for @task. */
static struct kmag_shadow *kmag_get_spare(struct kmag_chain_cpu *pcpu,
					  const struct kmag_shadow *taken,
					  const struct task_struct *task)
{
	struct kmag_shadow *spare = &pcpu->spares[taken == pcpu->spares];

	kmag_shadow_init_task(spare, task);
	return spare;
}

/**
 * kmag_chains_switch_task - give a CPU the shadow of the task that it runs next
 * @chains: the chains
 * @cpu: this CPU, with interrupts off, or an offline one
 * @task: that task; NULL if the CPU is offline, or counting is off
 * @counted: whether the task's own calls are counted
 */
void kmag_chains_switch_task(struct kmag_chains *chains, int cpu, const struct task_struct *task,
			     bool counted)
{
	struct kmag_chain_cpu *pcpu = chains->cpus[cpu];

	if (task && !(counted && pcpu))
		kmag_shadow_pool_forget(chains->pool, task);
	if (!counted)
		task = NULL;
	if (!pcpu || (task && task == pcpu->task))
		return;

	kmag_put_shadow(pcpu, pcpu->previous);
	pcpu->previous = pcpu->running;
	pcpu->running = NULL;
	pcpu->task = task;
	if (!task) {
		kmag_put_shadow(pcpu, pcpu->previous);
		pcpu->previous = NULL;
	} else {
		pcpu->running = kmag_shadow_pool_get(chains->pool, task) ?:
					kmag_get_spare(pcpu, pcpu->previous, task);
	}
	/*
	 * The outgoing task is not counted, but the rest of the switch runs on its stack. Give
	 * it an empty shadow that the unwinder will not fill, to keep its frames out of the
	 * chains.
	 */
	if (task && task != current && !pcpu->previous) {
		pcpu->previous = kmag_get_spare(pcpu, pcpu->running, current);
		pcpu->previous->fresh = false;
	}

	per_cpu(kmag_this_chain_cpu, cpu) = pcpu;
	kmag_fastpath_reset(cpu, &chains->tree.buckets, pcpu->counts);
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
		if (copy && xa_err(xa_store(&tree->retired, id, copy, KMAG_GFP_MAYFAIL)))
			kfree(copy);
		cond_resched();
	}
}
