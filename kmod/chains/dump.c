// SPDX-License-Identifier: GPL-2.0-only
/* Copies the tree of chains, and prints the copy as rows of a snapshot. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "chains/chain-state.h"
#include "chains/dump.h"
#include "symbols/edge-set.h"

/* A copy of a node, merged from all of its links. */
struct kmag_dump_node {
	u64 edge; /* the key that names it; 0 if the entry is no node */
	u32 parent, sleeper;
	u32 pair; /* the number of the edge's "pair" row */
	u16 stack, gap; /* of the link with the deepest stack */
	u16 name; /* for a root, the number of its task's name, or 0 */
	u8 flags, kind;
	bool wanted; /* it has a count, or a node with a count refers to it */
};

struct kmag_chain_dump {
	struct kmag_dump_node *nodes;
	u32 nr_nodes;
	const struct kmag_edge **pairs; /* the distinct edges that the nodes have */
	u32 nr_pairs;
	u64 unchained[KMAG_NR_UNCHAINED];
	u64 missed;
	union kmag_comm *names; /* by number; NULL unless tasks are kept apart */
	u64 *counts[]; /* by CPU and then by node; NULL for a CPU that does not count */
};

void kmag_chain_dump_destroy(struct kmag_chain_dump *dump)
{
	int cpu;

	if (!dump)
		return;
	for_each_possible_cpu(cpu)
		kvfree(dump->counts[cpu]);
	kvfree(dump->names);
	kvfree(dump->pairs);
	kvfree(dump->nodes);
	kvfree(dump);
}

static void kmag_dump_link(struct kmag_chain_dump *dump, const struct kmag_link *link, u32 id)
{
	/* Pairs with kmag_tree_add(). */
	u32 node = smp_load_acquire(&link->node);
	struct kmag_dump_node *copy;
	u16 stack;

	if (node < KMAG_FIRST_NODE || node >= dump->nr_nodes)
		return;
	copy = &dump->nodes[node];
	if (node == id) {
		copy->edge = kmag_link_edge(link);
		copy->parent = link->parent < KMAG_FIRST_NODE ? 0 : link->parent;
		copy->name = kmag_name_of_node(link->parent);
		copy->sleeper = kmag_link_sleeper(link);
		copy->flags = READ_ONCE(link->flags);
		copy->kind = link->kind;
	}
	stack = READ_ONCE(link->stack);
	if (stack == KMAG_OFF_TASK_STACK)
		stack = 0;
	if (stack >= copy->stack) {
		copy->stack = stack;
		copy->gap = link->gap;
	}
}

static int kmag_dump_cpu(struct kmag_chain_dump *dump, struct kmag_chain_cpu *pcpu, int cpu)
{
	u64 *counts = kmag_snapshot_alloc(dump->nr_nodes, sizeof(*counts));
	u32 i;

	if (!counts)
		return -ENOMEM;
	dump->counts[cpu] = counts;
	for (i = KMAG_FIRST_NODE; i < dump->nr_nodes; i++) {
		counts[i] = pcpu->summed[i];
		dump->nodes[i].wanted |= counts[i] && dump->nodes[i].edge;
		kmag_resched_at(i);
	}
	for (i = 0; i < KMAG_NR_UNCHAINED; i++)
		dump->unchained[i] += local64_read(&pcpu->unchained[i]);
	dump->missed += local64_read(&pcpu->missed);
	cond_resched();
	return 0;
}

/*
 * Copy the tree, with the counts of the latest kmag_chains_sum_pairs(), so that they match the
 * pairs while counting goes on. Returns NULL without memory.
 */
struct kmag_chain_dump *kmag_chain_dump_create(struct kmag_chains *chains)
{
	struct kmag_chain_dump *dump = kvzalloc(struct_size(dump, counts, nr_cpu_ids), GFP_KERNEL);
	struct kmag_dump_node *nodes;
	int cpu;
	u32 id;

	if (!dump)
		return NULL;
	/* A node's parent and sleeper were complete before the node got its number. */
	dump->nr_nodes = atomic_read_acquire(&chains->tree.used);
	nodes = kmag_snapshot_alloc(dump->nr_nodes, sizeof(*nodes));
	dump->nodes = nodes;
	if (!nodes)
		goto err;
	for (id = KMAG_FIRST_NODE; id < dump->nr_nodes; id++) {
		kmag_dump_link(dump, &chains->tree.links[id], id);
		kmag_resched_at(id);
	}
	for_each_possible_cpu(cpu) {
		struct kmag_chain_cpu *pcpu = kmag_chain_cpu_of(chains, cpu);

		if (pcpu && kmag_dump_cpu(dump, pcpu, cpu))
			goto err;
	}
	/* The names come last, so that each root that was copied has its own. */
	if (chains->names) {
		dump->names = kmag_snapshot_alloc(1, sizeof(chains->names->names));
		if (!dump->names)
			goto err;
		memcpy(dump->names, chains->names->names, sizeof(chains->names->names));
	}
	return dump;

err:
	kmag_chain_dump_destroy(dump);
	return NULL;
}

/*
 * Give @node a row though it may have no count, and return the row's ID, or 0 if the node is no
 * call. The node is older than the copy, and kmag_chain_dump_add_edges() has yet to be called.
 */
u32 kmag_chain_dump_keep(struct kmag_chain_dump *dump, u32 node)
{
	if (node < KMAG_FIRST_NODE || node >= dump->nr_nodes || !dump->nodes[node].edge)
		return 0;
	dump->nodes[node].wanted = true;
	return node;
}

/* Parents and sleepers have lower numbers, so one backward pass reaches them all. */
static void kmag_keep_ancestors(struct kmag_dump_node *nodes, u32 id)
{
	while (--id >= KMAG_FIRST_NODE) {
		if (nodes[id].wanted)
			nodes[nodes[id].parent].wanted = nodes[nodes[id].sleeper].wanted = true;
		kmag_resched_at(id);
	}
	nodes[KMAG_ROOT].wanted = false;
}

/* The edge of a node. A retired node has the name saved when it was retired, or is unknown. */
static struct kmag_edge *kmag_edge_of(const struct kmag_dump_node *copy, u32 id,
				      struct kmag_chains *chains, struct kmag_edge_set *edges)
{
	enum kmag_context context = kmag_key_context(copy->edge);
	const char *text;

	if (!(copy->flags & KMAG_LINK_RETIRED))
		return kmag_edge_by_key(edges, copy->edge);
	text = xa_load(&chains->retired, id);
	return text ? kmag_edge_by_text(edges, text) :
		      kmag_edge_by_key(edges, kmag_key(KMAG_NO_SITE, KMAG_NO_SITE, context));
}

/* Add the nodes' edges to @edges, and number them. kmag_lock has been held since the copy. */
int kmag_chain_dump_add_edges(struct kmag_chain_dump *dump, struct kmag_chains *chains,
			      struct kmag_edge_set *edges)
{
	u32 id;

	kmag_keep_ancestors(dump->nodes, dump->nr_nodes);
	dump->pairs = kmag_snapshot_alloc(dump->nr_nodes, sizeof(*dump->pairs));
	if (!dump->pairs)
		return -ENOMEM;
	for (id = KMAG_FIRST_NODE; id < dump->nr_nodes; id++) {
		struct kmag_dump_node *copy = &dump->nodes[id];
		struct kmag_edge *edge;

		kmag_resched_at(id);
		if (!copy->wanted)
			continue;
		edge = kmag_edge_of(copy, id, chains, edges);
		if (IS_ERR(edge))
			return PTR_ERR(edge);
		if (!edge->pair) {
			dump->pairs[dump->nr_pairs++] = edge;
			edge->pair = dump->nr_pairs;
		}
		copy->pair = edge->pair;
	}
	return 0;
}

/* There is a row for each pair, each node and each cause of loss. Some print nothing. */
size_t kmag_chain_dump_nr_rows(const struct kmag_chain_dump *dump)
{
	return dump ? dump->nr_pairs + dump->nr_nodes + KMAG_NR_UNCHAINED : 0;
}

u64 kmag_chain_dump_missed(const struct kmag_chain_dump *dump)
{
	return dump ? dump->missed : 0;
}

static void kmag_show_node(struct seq_file *seq, const struct kmag_chain_dump *dump, u32 id)
{
	const struct kmag_dump_node *copy = &dump->nodes[id];
	int cpu;

	if (!copy->wanted)
		return;
	if (copy->name && !(copy->flags & KMAG_LINK_HANDOFF)) {
		seq_printf(seq, "comm\t%u\t", id);
		kmag_comm_show(seq, &dump->names[copy->name]);
		seq_putc(seq, '\n');
	}
	if (copy->flags & KMAG_LINK_HANDOFF)
		seq_printf(seq, "handoff\t%s\t%u\t%u\t%u", kmag_handoff_name(copy->kind),
			   copy->parent, copy->pair, copy->sleeper);
	else
		seq_printf(seq, "chain\t%u\t%u\t%u\t%u\t%u\t0", id, copy->parent, copy->pair,
			   copy->stack, copy->gap);
	for_each_possible_cpu(cpu)
		if (dump->counts[cpu] && dump->counts[cpu][id])
			seq_printf(seq, "\t%d:%llu", cpu, dump->counts[cpu][id]);
	seq_putc(seq, '\n');
}

void kmag_chain_dump_show(struct seq_file *seq, const struct kmag_chain_dump *dump, size_t row)
{
	size_t node = row - dump->nr_pairs, why = node - dump->nr_nodes;

	if (row < dump->nr_pairs)
		seq_printf(seq, "pair\t%zu\t%s\n", row + 1, dump->pairs[row]->text);
	else if (node < dump->nr_nodes)
		kmag_show_node(seq, dump, node);
	else if (dump->unchained[why])
		seq_printf(seq, "unchained\t%s\t%llu\n", kmag_unchained_name(why),
			   dump->unchained[why]);
}
