// SPDX-License-Identifier: GPL-2.0-only
/*
 * A section is a node that is called with interrupts on, its head, together with the nodes beneath
 * it that are called with them off. The late samples for those calls land in the section: on one of
 * those nodes if that turns interrupts on again, or else on the head.
 */
#include <linux/math64.h>

#include "base/memory.h"
#include "chains/chain-state.h"
#include "times/hidden-overhead.h"

struct kmag_section_node {
	u32 head;
	bool irqs_off;
	/* In a head, the sums of its section. */
	u64 hidden_calls;
	u64 samples[2]; /* by @irqs_off */
};

struct kmag_hidden_overhead {
	u64 open_calls; /* those made with interrupts on, whose hooks the samples do hit */
	u32 nr_nodes;
	struct kmag_section_node nodes[];
};

static u64 kmag_calls_of(const struct kmag_chains *chains, u32 id)
{
	u64 calls = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kmag_chain_cpu *pcpu = kmag_chain_cpu_of(chains, cpu);

		calls += pcpu ? pcpu->summed[id] : 0;
	}
	return calls;
}

static void kmag_add_node(struct kmag_hidden_overhead *hidden, const struct kmag_chains *chains,
			  u32 id)
{
	const struct kmag_link *link = &chains->tree.links[id];
	struct kmag_section_node *node = &hidden->nodes[id];

	node->head = id;
	/* Pairs with kmag_tree_add(). */
	if (smp_load_acquire(&link->node) != id || READ_ONCE(link->flags) & KMAG_LINK_HANDOFF)
		return;
	node->irqs_off = READ_ONCE(link->irqs_off);
	if (!node->irqs_off) {
		hidden->open_calls += kmag_calls_of(chains, id);
		return;
	}
	if (link->parent >= KMAG_FIRST_NODE)
		node->head = hidden->nodes[link->parent].head;
	hidden->nodes[node->head].hidden_calls += kmag_calls_of(chains, id);
}

/* Uses the counts of the latest kmag_chains_sum_pairs(). The caller kvfree()s the result. */
struct kmag_hidden_overhead *kmag_hidden_overhead_create(const struct kmag_chains *chains)
{
	/* With chains->under most hooked calls have no count, so the cost of one is unknown. */
	u32 id, nr_nodes = chains->under ? 0 : atomic_read(&chains->tree.used);
	struct kmag_hidden_overhead *hidden =
		kmag_snapshot_alloc(1, struct_size(hidden, nodes, nr_nodes));

	if (!hidden)
		return NULL;
	hidden->nr_nodes = nr_nodes;
	for (id = KMAG_FIRST_NODE; id < nr_nodes; id++) {
		kmag_add_node(hidden, chains, id);
		/* Each node reads a count of every CPU. */
		if (id % 64 == 0)
			cond_resched();
	}
	return hidden;
}

static bool kmag_has_section(const struct kmag_hidden_overhead *hidden, u32 node)
{
	return node >= KMAG_FIRST_NODE && node < hidden->nr_nodes && hidden->open_calls;
}

void kmag_hidden_overhead_add_samples(struct kmag_hidden_overhead *hidden, u32 node, u64 samples)
{
	if (kmag_has_section(hidden, node))
		hidden->nodes[hidden->nodes[node].head].samples[hidden->nodes[node].irqs_off] +=
			samples;
}

/**
 * kmag_sample_ns_at - the kernel's own part of the time that a sample stands for
 * @hidden: has all samples
 * @node: which the sample has hit
 * @sample_ns: the whole time that it stands for
 * @hooks_ns: the time of the samples that have hit a hook
 */
u64 kmag_sample_ns_at(const struct kmag_hidden_overhead *hidden, u32 node, u64 sample_ns,
		      u64 hooks_ns)
{
	const struct kmag_section_node *head;
	bool irqs_off;
	u64 ns;

	if (!kmag_has_section(hidden, node))
		return sample_ns;
	head = &hidden->nodes[hidden->nodes[node].head];
	irqs_off = hidden->nodes[node].irqs_off;
	/* A hook takes a few nanoseconds, so its cost is kept with ten bits of fraction. */
	ns = mul_u64_u64_div_u64(hooks_ns, 1024, hidden->open_calls);
	ns = mul_u64_u64_shr(head->hidden_calls, ns, 10);
	if (!irqs_off)
		ns -= min(ns, head->samples[true] * sample_ns);
	return sample_ns - min(sample_ns, ns / head->samples[irqs_off]);
}
