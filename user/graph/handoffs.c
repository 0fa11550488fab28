// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds a path node for each hand-off. The module records a hand-off deep inside the code of
 * work queues, timers and the scheduler. Here it moves up to the function that asked for it,
 * and is named after the function that will run.
 */

#include "graph/builder.h"
#include "graph/plumbing.h"
#include "util/intern.h"

/* The function that serves each softirq. The tracepoint gives only the softirq's number. */
/* clang-format off */
static const struct {
	const char *softirq, *function;
} handlers[] = {
	{ "hi", "tasklet_hi_action" },
	{ "timer", "run_timer_softirq" },
	{ "net_tx", "net_tx_action" },
	{ "net_rx", "net_rx_action" },
	{ "block", "blk_done_softirq" },
	{ "irq_poll", "irq_poll_softirq" },
	{ "tasklet", "tasklet_action" },
	{ "sched", "run_rebalance_domains" },
	{ "sched", "sched_balance_softirq" },
	{ "hrtimer", "hrtimer_run_softirq" },
	{ "rcu", "rcu_core_si" },
};
/* clang-format on */

struct handoff_linker {
	struct builder *b;
	bool *is_plumbing; /* for each node */
	struct keymap softirqs;
	index_list handlers; /* the handler's node for each of @softirqs */
};

static void find_handler(struct handoff_linker *l, u32 node)
{
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		if (streq(handlers[i].function, l->b->graph->nodes.at[node].name) &&
		    keymap_add(&l->softirqs,
			       KEY(KEY_PTR(internf(KMAG_NAME_SOFTIRQ, handlers[i].softirq)))) ==
			    l->handlers.nr)
			vec_push(&l->handlers, node);
}

/* Return the nearest path node at or above @chain that is not plumbing, or else the root. */
static u32 path_node_of_requester(const struct handoff_linker *l, u32 chain)
{
	const struct graph *graph = l->b->graph;
	u32 id = chain == NONE ? NONE : graph->path_node_of[chain];

	while (id != NONE && graph->path_nodes.at[id].parent != NONE &&
	       l->is_plumbing[graph->path_nodes.at[id].node])
		id = graph->path_nodes.at[id].parent;
	return id;
}

static void add_handoff(struct handoff_linker *l, const struct handoff *handoff)
{
	const struct graph *graph = l->b->graph;
	const char *target = graph->profile->functions.at[handoff->target].name;
	u32 softirq = keymap_find(&l->softirqs, KEY(KEY_PTR(target)));
	struct path_node path_node = {
		.parent = path_node_of_requester(l, handoff->chain),
		.node = softirq < l->handlers.nr ? l->handlers.at[softirq] :
						   graph->node_of[handoff->target],
		.chain = handoff->chain,
		.site = NONE,
		.frame = NONE,
		.kinds = EDGE_HANDOFF,
		.sleeper = path_node_of_requester(l, handoff->sleeper),
		.calls = handoff->count,
	};

	if (path_node.sleeper != NONE)
		path_node.node = graph->path_nodes.at[path_node.sleeper].node;
	/* A hand-off made in a frame that the paths leave out may have no parent. */
	if (path_node.parent != NONE &&
	    (path_node.sleeper != NONE || handoff->kind != KMAG_HANDOFF_WAKEUP))
		add_path_node(l->b, path_node);
}

void add_handoffs(struct builder *b, const struct selection *selection)
{
	const struct graph *graph = b->graph;
	struct handoff_linker l = { b, xcalloc(graph->nodes.nr, sizeof(*l.is_plumbing)) };

	for (u32 i = 0; b->profile->handoffs.nr && i < graph->nodes.nr; i++) {
		l.is_plumbing[i] = graph->nodes.at[i].on_path &&
				   is_plumbing(graph->nodes.at[i].name);
		find_handler(&l, i);
	}
	vec_for_each(handoff, &b->profile->handoffs)
		if (handoff->chain != NONE &&
		    selection_has_cpu_context(selection, handoff->cpu, handoff->context) &&
		    selection_has_task(selection, b->profile->chains.at[handoff->chain].task))
			add_handoff(&l, handoff);
	free(l.is_plumbing);
	keymap_free(&l.softirqs);
	vec_free(&l.handlers);
}
