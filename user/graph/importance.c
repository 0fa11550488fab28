// SPDX-License-Identifier: GPL-2.0-only
/*
 * Call counts alone would keep the spinlocks and drop the system call. A link
 * weighs as much as the calls that it leads to. Chains know those. From pairs they
 * are estimated as gprof does: every call of a function is taken to cause an equal
 * share of what lies below it.
 */

#include "graph/importance.h"
#include "util/text.h"

/* A function with this many callers that calls next to nothing is a utility. */
#define UTILITY_CALLERS 12
#define UTILITY_CALLEES 2
/* With this many callers it is one whatever it calls. */
#define HUB_CALLERS 100

/* What a call outside the selection counts for. */
#define OUTSIDE_CALL 0.5

static const char *const helper_files[] = {
	"kernel/locking/*", "kernel/rcu/*",    "kernel/context_tracking.c", "lib/*",
	"mm/sl[au]b*",	    "mm/memcontrol.*", "mm/page_counter.c",	    "mm/usercopy.c",
	"mm/vmstat.c",	    "arch/*/lib/*",    "arch/*/mm/physaddr.c",
};

static const char *const helper_names[] = {
	"_raw_*",	    "*rcu_read_*lock*", "rcu_all_qs",	       "*cond_resched*",
	"preempt_count_*",  "*might_fault",	"*might_sleep",	       "*might_resched",
	"*local_bh_*able*", "mutex_*lock*",	"down_read*",	       "down_write*",
	"up_read",	    "up_write",		"*kmalloc*",	       "kfree",
	"kmem_cache_*",	    "should_fail*",	"*check_object_size*", "bpf_lsm_*",
	"ktime_get*",
};

/* Locks, RCU, allocators and the like: everything calls them, and they explain nothing. */
bool is_helper(const struct node *node)
{
	return node->in.nr >= HUB_CALLERS ||
	       (node->in.nr >= UTILITY_CALLERS && node->out.nr <= UTILITY_CALLEES) ||
	       matches_any(helper_names, ARRAY_SIZE(helper_names), node->name) ||
	       matches_any(helper_files, ARRAY_SIZE(helper_files), node->defined.file);
}

struct scale {
	const struct graph *graph;
	const bool *folded;
	index_list order; /* callees before their callers, cycles aside */
	u32 *place; /* of each node in @order */
	double *inflow; /* calls that reach each node */
};

static int busiest_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(a->in.nr > 0, b->in.nr > 0) ?: CMP(b->calls, a->calls) ?: node_cmp(a, b);
}

/* Depth first, without recursion: a recording may hold a chain of any length. */
static void visit(struct scale *scale, u32 root, u32 *next_edge)
{
	index_list path = {};

	vec_push(&path, root);
	next_edge[root] = 1;
	while (path.nr) {
		u32 id = path.at[path.nr - 1], callee;
		const struct node *node = &scale->graph->nodes.at[id];

		/* What lies below a helper would close cycles that are none. */
		if (next_edge[id] > node->out.nr || scale->folded[id]) {
			scale->place[id] = scale->order.nr;
			vec_push(&scale->order, id);
			path.nr--;
			continue;
		}
		callee = node->out.at[next_edge[id]++ - 1]->to;
		if (!next_edge[callee]) {
			next_edge[callee] = 1;
			vec_push(&path, callee);
		}
	}
	vec_free(&path);
}

static void order_nodes(struct scale *scale)
{
	const struct graph *graph = scale->graph;
	u32 *next_edge = xcalloc(graph->nodes.nr, sizeof(*next_edge));
	u32 *roots = xcalloc(graph->nodes.nr, sizeof(*roots));

	for (u32 i = 0; i < graph->nodes.nr; i++)
		roots[i] = i;
	qsort_r(roots, graph->nodes.nr, sizeof(*roots), busiest_first, graph->nodes.at);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (!next_edge[roots[i]])
			visit(scale, roots[i], next_edge);
	free(roots);
	free(next_edge);
}

static bool closes_cycle(const struct scale *scale, const struct graph_edge *edge)
{
	return scale->place[edge->to] >= scale->place[edge->from];
}

/* For each node, the calls that one call of it causes, itself included. */
static double *calls_caused(const struct scale *scale)
{
	const struct graph *graph = scale->graph;
	double *caused = xcalloc(graph->nodes.nr, sizeof(*caused));

	vec_for_each(id, &scale->order) {
		const struct node *node = &graph->nodes.at[*id];
		double below = 0;

		vec_for_each(edge, &node->out)
			if (!closes_cycle(scale, *edge))
				below += (double)(*edge)->flow * caused[(*edge)->to];
		if (!scale->folded[*id])
			caused[*id] = (node->selected ? 1 : OUTSIDE_CALL) +
				      below / MAX(scale->inflow[*id], 1);
	}
	return caused;
}

/* Like handle_softirqs(), which starts a story of its own however it was reached. */
static bool enters_context(const struct node *node)
{
	u32 called_in = 0;

	vec_for_each(edge, &node->in)
		called_in |= (*edge)->contexts;
	return called_in && node->out.nr && node->out.at[0]->contexts & ~called_in;
}

/* For each node, the share of its calls that does not come by way of a folded one. */
static double *shares_in_view(const struct scale *scale)
{
	const struct graph *graph = scale->graph;
	double *share = xcalloc(graph->nodes.nr, sizeof(*share));

	for (u32 i = scale->order.nr; i--;) {
		u32 id = scale->order.at[i];
		const struct node *node = &graph->nodes.at[id];
		double seen = 0, all = 0;

		vec_for_each(edge, &node->in) {
			if (closes_cycle(scale, *edge) && !scale->folded[(*edge)->from])
				continue;
			seen += (double)(*edge)->flow * share[(*edge)->from];
			all += (double)(*edge)->flow;
		}
		if (!scale->folded[id])
			share[id] = all == 0 || enters_context(node) ? 1 : seen / all;
	}
	return share;
}

/* What the user selected counts, however it was reached. */
static bool is_wanted(const struct graph *graph, u32 from, u32 to)
{
	return graph->narrowed && (graph->nodes.at[from].selected || graph->nodes.at[to].selected);
}

static void weigh_by_pairs(const struct graph *graph, const bool *folded, double *weight)
{
	double *caused, *share;
	struct scale scale = {
		.graph = graph,
		.folded = folded,
		.place = xcalloc(graph->nodes.nr, sizeof(*scale.place)),
		.inflow = xcalloc(graph->nodes.nr, sizeof(*scale.inflow)),
	};

	vec_for_each(edge, &graph->edges)
		scale.inflow[edge->to] += (double)edge->flow;
	order_nodes(&scale);
	caused = calls_caused(&scale);
	share = shares_in_view(&scale);

	vec_for_each(edge, &graph->edges) {
		double each = closes_cycle(&scale, edge) ? 1 : caused[edge->to];
		bool wanted = is_wanted(graph, edge->from, edge->to);

		weight[edge - graph->edges.at] =
			(double)edge->flow * each * (wanted ? 1 : share[edge->from]);
	}

	free(share);
	free(caused);
	free(scale.inflow);
	free(scale.place);
	vec_free(&scale.order);
}

/* For each step, the calls at and beneath it, without those beneath a folded one. */
static double *calls_beneath(const struct graph *graph, const bool *folded)
{
	double *beneath = xcalloc(graph->path_nodes.nr, sizeof(*beneath));

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		beneath[i] += (double)path_node->own *
			      (graph->nodes.at[path_node->node].selected ? 1 : OUTSIDE_CALL);
		if (folded[path_node->node])
			beneath[i] = 0;
		if (path_node->parent != NONE)
			beneath[path_node->parent] += beneath[i];
	}
	return beneath;
}

static void weigh_by_path_nodes(const struct graph *graph, const bool *folded, double *weight)
{
	double *beneath = calls_beneath(graph, folded);
	bool *out_of_view = xcalloc(graph->path_nodes.nr, sizeof(*out_of_view));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 from = path_node->parent == NONE ? NONE :
						       graph->path_nodes.at[path_node->parent].node;
		const struct graph_edge *edge = graph_find_edge(graph, from, path_node->node);

		if (!edge || !path_node->kept)
			continue;
		out_of_view[i] = out_of_view[path_node->parent] || folded[from];
		if (!out_of_view[i] || is_wanted(graph, from, path_node->node))
			weight[edge - graph->edges.at] += beneath[i];
	}
	free(out_of_view);
	free(beneath);
}

/* Returns an array, which the caller frees, with the weight of each link. */
double *weigh_edges(const struct graph *graph, const bool *folded)
{
	double *weight = xcalloc(graph->edges.nr, sizeof(*weight));

	(graph->path_nodes.nr ? weigh_by_path_nodes : weigh_by_pairs)(graph, folded, weight);
	return weight;
}

/* The same, with all helpers folded. */
double *weigh_edges_without_helpers(const struct graph *graph)
{
	bool *helpers = xcalloc(graph->nodes.nr, sizeof(*helpers));
	double *weights;

	for (u32 i = 0; i < graph->nodes.nr; i++)
		helpers[i] = is_helper(&graph->nodes.at[i]);
	weights = weigh_edges(graph, helpers);
	free(helpers);
	return weights;
}
