// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "chains/chain-state.h"
#include "chains/dump.h"
#include "chains/handoff-probes.h"
#include "symbols/edge-set.h"

/* A copy of a node. */
struct kmag_branch {
	u64 edge;
	u32 parent, sleeper;
	u32 pair;
	u16 stack, gap;
	u8 flags, kind;
	bool wanted;
};

struct kmag_branches {
	struct kmag_branch *nodes;
	u32 nr_nodes;
	const struct kmag_edge **pairs; /* the distinct ends of chains */
	u32 nr_pairs;
	u64 unchained[KMAG_NR_UNCHAINED];
	u64 missed;
	u64 *counts[]; /* by CPU; NULL outside the mask */
};

void kmag_branches_free(struct kmag_branches *branches)
{
	int cpu;

	if (!branches)
		return;
	for_each_possible_cpu(cpu)
		kvfree(branches->counts[cpu]);
	kvfree(branches->pairs);
	kvfree(branches->nodes);
	kvfree(branches);
}

static void kmag_copy_step(struct kmag_branches *branches, const struct kmag_step *step, u32 id)
{
	/* Pairs with kmag_tree_add(). */
	u32 node = smp_load_acquire(&step->node);
	struct kmag_branch *branch;
	u16 stack;

	if (node < KMAG_FIRST_NODE || node >= branches->nr_nodes)
		return;
	branch = &branches->nodes[node];
	if (node == id) {
		branch->edge = kmag_step_edge(step);
		branch->parent = step->parent < KMAG_FIRST_NODE ? 0 : step->parent;
		branch->sleeper = kmag_step_sleeper(step);
		branch->flags = READ_ONCE(step->flags);
		branch->kind = step->kind;
	}
	stack = READ_ONCE(step->stack);
	if (stack == KMAG_OFF_TASK_STACK)
		stack = 0;
	if (stack >= branch->stack) {
		branch->stack = stack;
		branch->gap = step->gap;
	}
}

static int kmag_copy_walker(struct kmag_branches *branches, struct kmag_walker *walker, int cpu)
{
	u64 *counts = kmag_snapshot_alloc(branches->nr_nodes, sizeof(*counts));
	u32 i;

	if (!counts)
		return -ENOMEM;
	branches->counts[cpu] = counts;
	for (i = KMAG_FIRST_NODE; i < branches->nr_nodes; i++) {
		counts[i] = local64_read(&walker->counts[i]);
		branches->nodes[i].wanted |= counts[i] && branches->nodes[i].edge;
		kmag_yield_at(i);
	}
	for (i = 0; i < KMAG_NR_UNCHAINED; i++)
		branches->unchained[i] += local64_read(&walker->unchained[i]);
	branches->missed += local64_read(&walker->missed);
	cond_resched();
	return 0;
}

/* The chains as they are now, without names yet; or NULL. Counting may go on. */
struct kmag_branches *kmag_branches_copy(struct kmag_chains *chains)
{
	struct kmag_branches *branches =
		kvzalloc(struct_size(branches, counts, nr_cpu_ids), GFP_KERNEL);
	struct kmag_branch *nodes;
	int cpu;
	u32 id;

	if (!branches)
		return NULL;
	/* A node's parent and sleeper were whole before the node took its number. */
	branches->nr_nodes = atomic_read_acquire(&chains->tree.used);
	nodes = kmag_snapshot_alloc(branches->nr_nodes, sizeof(*nodes));
	branches->nodes = nodes;
	if (!nodes)
		goto err;
	for (id = KMAG_FIRST_NODE; id < branches->nr_nodes; id++) {
		kmag_copy_step(branches, &chains->tree.steps[id], id);
		kmag_yield_at(id);
	}
	for_each_possible_cpu(cpu) {
		struct kmag_walker *walker = kmag_walker_of(chains, cpu);

		if (walker && kmag_copy_walker(branches, walker, cpu))
			goto err;
	}

	while (--id >= KMAG_FIRST_NODE) {
		if (nodes[id].wanted)
			nodes[nodes[id].parent].wanted = nodes[nodes[id].sleeper].wanted = true;
		kmag_yield_at(id);
	}
	nodes[KMAG_ROOT].wanted = false;
	return branches;

err:
	kmag_branches_free(branches);
	return NULL;
}

/* A retired node has the name that it had then, or else is unknown. */
static struct kmag_edge *kmag_edge_of(const struct kmag_branch *branch, u32 id,
				      struct kmag_chains *chains, struct kmag_edges *edges)
{
	enum kmag_context context = kmag_key_context(branch->edge);
	const char *text;

	if (!(branch->flags & KMAG_STEP_RETIRED))
		return kmag_edge_by_key(edges, branch->edge);
	text = xa_load(&chains->tree.retired, id);
	return text ? kmag_edge_by_text(edges, text) :
		      kmag_edge_by_key(edges, kmag_key(KMAG_NO_SITE, KMAG_NO_SITE, context));
}

/* Number the edges that chains end in. kmag_lock has been held since the copy. */
int kmag_branches_pair(struct kmag_branches *branches, struct kmag_chains *chains,
		       struct kmag_edges *edges)
{
	u32 id;

	branches->pairs = kmag_snapshot_alloc(branches->nr_nodes, sizeof(*branches->pairs));
	if (!branches->pairs)
		return -ENOMEM;
	for (id = KMAG_FIRST_NODE; id < branches->nr_nodes; id++) {
		struct kmag_branch *branch = &branches->nodes[id];
		struct kmag_edge *edge;

		kmag_yield_at(id);
		if (!branch->wanted)
			continue;
		edge = kmag_edge_of(branch, id, chains, edges);
		if (IS_ERR(edge))
			return PTR_ERR(edge);
		if (!edge->pair) {
			branches->pairs[branches->nr_pairs++] = edge;
			edge->pair = branches->nr_pairs;
		}
		branch->pair = edge->pair;
	}
	return 0;
}

/* The pairs, the nodes, and the losses. Some rows are empty. */
size_t kmag_branches_nr_rows(const struct kmag_branches *branches)
{
	return branches ? branches->nr_pairs + branches->nr_nodes + KMAG_NR_UNCHAINED : 0;
}

u64 kmag_branches_missed(const struct kmag_branches *branches)
{
	return branches ? branches->missed : 0;
}

static void kmag_show_node(struct seq_file *seq, const struct kmag_branches *branches, u32 id)
{
	const struct kmag_branch *branch = &branches->nodes[id];
	int cpu;

	if (!branch->wanted)
		return;
	if (branch->flags & KMAG_STEP_HANDOFF)
		seq_printf(seq, "handoff\t%s\t%u\t%u\t%u", kmag_handoff_name(branch->kind),
			   branch->parent, branch->pair, branch->sleeper);
	else
		seq_printf(seq, "chain\t%u\t%u\t%u\t%u\t%u\t0", id, branch->parent, branch->pair,
			   branch->stack, branch->gap);
	for_each_possible_cpu(cpu)
		if (branches->counts[cpu] && branches->counts[cpu][id])
			seq_printf(seq, "\t%d:%llu", cpu, branches->counts[cpu][id]);
	seq_putc(seq, '\n');
}

void kmag_branches_show(struct seq_file *seq, const struct kmag_branches *branches, size_t row)
{
	size_t node = row - branches->nr_pairs, why = node - branches->nr_nodes;

	if (row < branches->nr_pairs)
		seq_printf(seq, "pair\t%zu\t%s\n", row + 1, branches->pairs[row]->text);
	else if (node < branches->nr_nodes)
		kmag_show_node(seq, branches, node);
	else if (branches->unchained[why])
		seq_printf(seq, "unchained\t%s\t%llu\n", kmag_unchained_name(why),
			   branches->unchained[why]);
}
