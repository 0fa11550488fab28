// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ranking by call counts alone would keep the spinlocks and drop the system call. So an edge is
 * as important as all the calls that it leads to. Chains give that number. Without chains it is
 * estimated as gprof does: each call of a function is taken to cause an equal share of what
 * lies beneath the function.
 */

#include "graph/importance.h"
#include "util/text.h"

/* A function with this many callers and this few callees is a helper. */
#define UTILITY_CALLERS 12
#define UTILITY_CALLEES 2
/* With this many callers a function is a helper, whatever it calls. */
#define HUB_CALLERS 100

/* How much a call outside the selection counts. */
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

/* Is this a lock, an allocator, RCU or the like? Everything calls those, so they explain nothing. */
bool is_helper_function(const char *name, const char *file, u32 nr_callers, u32 nr_callees)
{
	return nr_callers >= HUB_CALLERS ||
	       (nr_callers >= UTILITY_CALLERS && nr_callees <= UTILITY_CALLEES) ||
	       matches_any(helper_names, ARRAY_SIZE(helper_names), name) ||
	       matches_any(helper_files, ARRAY_SIZE(helper_files), file);
}

bool is_helper(const struct node *node)
{
	return is_helper_function(node->name, node->defined.file, node->in.nr, node->out.nr);
}

struct estimator {
	const struct graph_view *view;
	const struct graph *graph;
	const bool *folded;
	index_list order; /* callees come before their callers, except in cycles */
	u32 *position; /* of each node in @order */
	double *inflow; /* calls that reach each node */
};

static int busiest_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(a->in.nr > 0, b->in.nr > 0) ?: CMP(b->calls, a->calls) ?: node_cmp(a, b);
}

/* Walk depth first, without recursion: a recording can hold a path of any length. */
static void visit(struct estimator *est, u32 root, u32 *next_edge)
{
	index_list path = {};

	vec_push(&path, root);
	next_edge[root] = 1;
	while (path.nr) {
		u32 id = path.at[path.nr - 1], callee;
		const struct node *node = &est->graph->nodes.at[id];

		/* Stop at a helper: paths through it would close cycles that never ran. */
		if (next_edge[id] > node->out.nr || est->folded[id]) {
			est->position[id] = est->order.nr;
			vec_push(&est->order, id);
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

static void order_nodes(struct estimator *est)
{
	const struct graph *graph = est->graph;
	u32 *next_edge = xcalloc(graph->nodes.nr, sizeof(*next_edge));
	u32 *roots = xcalloc(graph->nodes.nr, sizeof(*roots));

	for (u32 i = 0; i < graph->nodes.nr; i++)
		roots[i] = i;
	qsort_r(roots, graph->nodes.nr, sizeof(*roots), busiest_first, graph->nodes.at);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (!next_edge[roots[i]])
			visit(est, roots[i], next_edge);
	free(roots);
	free(next_edge);
}

static bool closes_cycle(const struct estimator *est, const struct graph_edge *edge)
{
	return est->position[edge->to] >= est->position[edge->from];
}

/* Return for each node how many calls one call of it causes, itself included. */
static double *calls_caused(const struct estimator *est)
{
	const struct graph *graph = est->graph;
	double *caused = xcalloc(graph->nodes.nr, sizeof(*caused));

	vec_for_each(id, &est->order) {
		const struct node *node = &graph->nodes.at[*id];
		double below = 0;

		vec_for_each(edge, &node->out)
			if (!closes_cycle(est, *edge))
				below += (double)edge_rank(est->view, *edge) * caused[(*edge)->to];
		if (!est->folded[*id])
			caused[*id] = (node_marks(est->view, node)->selected ? 1 : OUTSIDE_CALL) +
				      below / MAX(est->inflow[*id], 1);
	}
	return caused;
}

/* Does @node enter another context, like handle_softirqs()? Then its callers do not matter. */
static bool enters_context(const struct node *node)
{
	u32 called_in = 0;

	vec_for_each(edge, &node->in)
		called_in |= (*edge)->contexts;
	return called_in && node->out.nr && node->out.at[0]->contexts & ~called_in;
}

/* Return for each node the share of its calls that does not come through a folded node. */
static double *shares_in_view(const struct estimator *est)
{
	const struct graph *graph = est->graph;
	double *share = xcalloc(graph->nodes.nr, sizeof(*share));

	for (u32 i = est->order.nr; i--;) {
		u32 id = est->order.at[i];
		const struct node *node = &graph->nodes.at[id];
		double seen = 0, all = 0;

		vec_for_each(edge, &node->in) {
			if (closes_cycle(est, *edge) && !est->folded[(*edge)->from])
				continue;
			seen += (double)edge_rank(est->view, *edge) * share[(*edge)->from];
			all += (double)edge_rank(est->view, *edge);
		}
		if (!est->folded[id])
			share[id] = all == 0 || enters_context(node) ? 1 : seen / all;
	}
	return share;
}

/* A function that the user has selected counts even if it was reached through a helper. */
static bool is_wanted(const struct graph_view *view, u32 from, u32 to)
{
	return selection_narrows_functions(view->selection) &&
	       (view->nodes[from].selected || view->nodes[to].selected);
}

static void estimate_from_edges(const struct graph_view *view, const bool *folded,
				double *importance)
{
	const struct graph *graph = view->graph;
	double *caused, *share;
	struct estimator est = {
		.view = view,
		.graph = graph,
		.folded = folded,
		.position = xcalloc(graph->nodes.nr, sizeof(*est.position)),
		.inflow = xcalloc(graph->nodes.nr, sizeof(*est.inflow)),
	};

	vec_for_each(edge, &graph->edges)
		est.inflow[edge->to] += (double)edge_rank(view, edge);
	order_nodes(&est);
	caused = calls_caused(&est);
	share = shares_in_view(&est);

	vec_for_each(edge, &graph->edges) {
		double each = closes_cycle(&est, edge) ? 1 : caused[edge->to];
		bool wanted = is_wanted(view, edge->from, edge->to);

		importance[edge - graph->edges.at] =
			(double)edge_rank(view, edge) * each * (wanted ? 1 : share[edge->from]);
	}

	free(share);
	free(caused);
	free(est.inflow);
	free(est.position);
	vec_free(&est.order);
}

/* Return the weight at and beneath each path node, without what lies beneath folded nodes. */
static double *calls_beneath(const struct graph_view *view, const bool *folded)
{
	const struct graph *graph = view->graph;
	double *beneath = xcalloc(graph->path_nodes.nr, sizeof(*beneath));

	for (u32 i = graph->path_nodes.nr; i--;) {
		const struct path_node *path_node = &graph->path_nodes.at[i];

		beneath[i] += (double)view->weights.paths.own[i] *
			      (view->nodes[path_node->node].selected ? 1 : OUTSIDE_CALL);
		if (folded[path_node->node])
			beneath[i] = 0;
		if (path_node->parent != NONE)
			beneath[path_node->parent] += beneath[i];
	}
	return beneath;
}

static void sum_from_paths(const struct graph_view *view, const bool *folded, double *importance)
{
	const struct graph *graph = view->graph;
	__autofree double *beneath = calls_beneath(view, folded);
	__autofree bool *outermost = find_outermost_calls(graph);
	__autofree bool *out_of_view = xcalloc(graph->path_nodes.nr, sizeof(*out_of_view));

	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		u32 from = path_node_caller(graph, path_node);
		const struct graph_edge *edge = graph_find_edge(graph, from, path_node->node);

		if (!edge || !path_node->kept)
			continue;
		out_of_view[i] = path_node->parent != NONE &&
				 (out_of_view[path_node->parent] || folded[from]);
		/* In a recursion, the outermost call has counted all that lies beneath the others. */
		if (!out_of_view[i] || is_wanted(view, from, path_node->node))
			importance[edge - graph->edges.at] +=
				outermost[i] ? beneath[i] :
					       MIN(beneath[i], (double)view->weights.paths.own[i]);
	}
}

/* @folded says for each node whether the picture leaves it out as a helper. */
double *edge_importance(const struct graph_view *view, const bool *folded)
{
	double *importance = xcalloc(view->graph->edges.nr, sizeof(*importance));

	/* The samples and the time of an edge include all that it leads to. */
	if (metric_is_per_stack(view->weights.metric))
		for (u32 i = 0; i < view->graph->edges.nr; i++)
			importance[i] = (double)view->weights.ranks[i];
	else if (view->graph->path_nodes.nr)
		sum_from_paths(view, folded, importance);
	else
		estimate_from_edges(view, folded, importance);
	return importance;
}

double *edge_importance_without_helpers(const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	bool *helpers = xcalloc(graph->nodes.nr, sizeof(*helpers));
	double *importance;

	for (u32 i = 0; i < graph->nodes.nr; i++)
		helpers[i] = is_helper(&graph->nodes.at[i]);
	importance = edge_importance(view, helpers);
	free(helpers);
	return importance;
}
