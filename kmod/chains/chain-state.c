// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/key.h"
#include "base/memory.h"
#include "chains/chain-lookup.h"
#include "chains/chain-state.h"
#include "chains/handoff-probes.h"
#include "symbols/namer.h"
#include "x86/chain-fastpath.h"

/* What each CPU takes. */
size_t kmag_walker_bytes(unsigned int entries)
{
	return sizeof(struct kmag_walker) + (KMAG_FIRST_NODE + entries) * sizeof(local64_t);
}

/* What all CPUs share. */
size_t kmag_chains_bytes(unsigned int entries)
{
	return kmag_tree_bytes(entries) + kmag_pool_bytes();
}

/* @under must outlive the chains. */
struct kmag_chains *kmag_chains_create(unsigned int entries, const char *under)
{
	struct kmag_chains *chains = kvzalloc(struct_size(chains, walkers, nr_cpu_ids), GFP_KERNEL);

	if (!chains)
		return NULL;
	chains->under = under;
	if (!kmag_tree_init(&chains->tree, entries))
		chains->pool = kmag_pool_create();
	if (chains->pool)
		return chains;
	kmag_chains_destroy(chains);
	return NULL;
}

/* Other CPUs may be counting, and a snapshot may be reading. */
int kmag_chains_add_cpu(struct kmag_chains *chains, int cpu)
{
	struct kmag_walker *walker = vzalloc_node(
		kmag_walker_bytes(chains->tree.limit - KMAG_FIRST_NODE), cpu_to_node(cpu));

	if (!walker)
		return -ENOMEM;
	walker->chains = chains;
	/* Pairs with kmag_walker_of(). */
	smp_store_release(&chains->walkers[cpu], walker);
	return 0;
}

void kmag_chains_destroy(struct kmag_chains *chains)
{
	int cpu;

	if (!chains)
		return;
	for_each_possible_cpu(cpu)
		vfree(chains->walkers[cpu]);
	kmag_pool_destroy(chains->pool);
	kmag_tree_exit(&chains->tree);
	kvfree(chains);
}

/* Nobody may be counting. */
void kmag_chains_clear(struct kmag_chains *chains)
{
	struct kmag_walker *walker;
	int cpu;

	for_each_possible_cpu(cpu) {
		walker = kmag_walker_of(chains, cpu);
		if (!walker)
			continue;
		kmag_zero(walker->counts,
			  atomic_read(&chains->tree.used) * sizeof(*walker->counts));
		memset(walker->stale, 0, sizeof(walker->stale));
		memset(walker->unchained, 0, sizeof(walker->unchained));
		local64_set(&walker->missed, 0);
	}
	kmag_tree_clear(&chains->tree);
}

/* Before counting starts: no shadow knows what has run meanwhile. */
void kmag_chains_restart(struct kmag_chains *chains)
{
	struct kmag_walker *walker;
	int cpu;

	kmag_pool_clear(chains->pool);
	for_each_possible_cpu(cpu) {
		walker = kmag_walker_of(chains, cpu);
		if (walker)
			walker->levels[0].shadow.size = walker->levels[1].shadow.size = 0;
	}
}

static bool kmag_is_spare(const struct kmag_walker *walker, const struct kmag_shadow *shadow)
{
	return shadow == &walker->spares[0] || shadow == &walker->spares[1];
}

static void kmag_release(struct kmag_walker *walker, struct kmag_shadow *shadow)
{
	if (shadow && !kmag_is_spare(walker, shadow))
		kmag_pool_put(walker->chains->pool, shadow);
}

static struct kmag_shadow *kmag_spare(struct kmag_walker *walker, const struct kmag_shadow *taken,
				      const struct task_struct *task)
{
	struct kmag_shadow *spare = &walker->spares[taken == walker->spares];

	kmag_shadow_init_task(spare, task);
	return spare;
}

/**
 * kmag_chains_route - give a CPU the shadow of the task that it runs next
 * @chains: the chains
 * @cpu: this CPU, with interrupts off, or an offline one
 * @task: that task; NULL if the CPU is offline, or nobody is counting
 * @counted: whether any of its calls will be seen
 */
void kmag_chains_route(struct kmag_chains *chains, int cpu, const struct task_struct *task,
		       bool counted)
{
	struct kmag_walker *walker = chains->walkers[cpu];

	if (task && !(counted && walker))
		kmag_pool_forget(chains->pool, task);
	if (!counted)
		task = NULL;
	if (!walker || (task && task == walker->task))
		return;

	kmag_release(walker, walker->before);
	walker->before = walker->now;
	walker->now = NULL;
	walker->task = task;
	if (!task) {
		kmag_release(walker, walker->before);
		walker->before = NULL;
	} else {
		walker->now = kmag_pool_get(chains->pool, task) ?:
				      kmag_spare(walker, walker->before, task);
	}
	/* The switch away from a task that is not counted; its frames are none of our business. */
	if (task && task != current && !walker->before) {
		walker->before = kmag_spare(walker, walker->now, current);
		walker->before->fresh = false;
	}

	per_cpu(kmag_this_walker, cpu) = walker;
	kmag_quick_route(cpu, walker);
}

/* Name the nodes with an end in @text while that can be done, and let no call reach them again. */
void kmag_chains_retire(struct kmag_chains *chains, struct kmag_range text,
			struct kmag_namer *namer)
{
	struct kmag_tree *tree = &chains->tree;
	u32 id;

	for (id = KMAG_FIRST_NODE; id < atomic_read(&tree->used); id++) {
		struct kmag_step *step = &tree->steps[id];
		/* Pairs with kmag_tree_add(). */
		u32 node = smp_load_acquire(&step->node);
		const char *name;
		char *copy;

		kmag_yield_at(id);
		if (!node || READ_ONCE(step->flags) & KMAG_STEP_RETIRED ||
		    !kmag_edge_touches(step->key, text))
			continue;
		kmag_step_flag(step, KMAG_STEP_RETIRED);
		if (node != id || !namer)
			continue;
		/* Without a name, it will be written as unknown. */
		name = kmag_name_edge(namer, kmag_step_edge(step));
		copy = IS_ERR(name) ? NULL : kstrdup(name, KMAG_GFP_MAYFAIL);
		if (copy && xa_err(xa_store(&tree->retired, id, copy, KMAG_GFP_MAYFAIL)))
			kfree(copy);
		cond_resched();
	}
}
