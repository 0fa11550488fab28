// SPDX-License-Identifier: GPL-2.0-only
#include "report/costs.h"
#include "util/intern.h"
#include "util/text.h"

static int arc_cmp(const void *left, const void *right, void *context)
{
	const struct graph *graph = context;
	const struct arc *a = left, *b = right;
	const struct link *x = &graph->links.at[a->link], *y = &graph->links.at[b->link];
	int order = node_cmp(link_from(graph, x), link_from(graph, y));

	order = order ?: node_cmp(link_to(graph, x), link_to(graph, y));
	return order ?: CMP(arc_position(graph, a).line, arc_position(graph, b).line);
}

/* A root for each caller, and beneath it a leaf for each callee and line. */
static void tree_of_pairs(struct tree *tree, const struct graph *graph)
{
	VEC(struct arc) arcs = {};
	u32 root = NONE;

	vec_for_each(arc, &graph->arcs)
		if (arc_is_reported(graph, arc) && !(arc->kinds & ARC_HANDOFF))
			vec_push(&arcs, *arc);
	vec_sort_with(&arcs, arc_cmp, (void *)graph);
	vec_for_each(arc, &arcs) {
		const struct link *link = &graph->links.at[arc->link];
		struct branch *leaf;

		if (root == NONE || tree->branches.at[root].node != link_from(graph, link)) {
			root = tree->branches.nr;
			vec_push(&tree->branches, { NONE, 0, link_from(graph, link) });
		}
		if (arc == arcs.at || arc_cmp(arc - 1, arc, (void *)graph))
			vec_push(&tree->branches,
				 { root, 1, link_to(graph, link), .at = arc_position(graph, arc) });
		leaf = &tree->branches.at[tree->branches.nr - 1];
		leaf->own = leaf->inclusive = leaf->calls += counted_calls(arc);
		tree->branches.at[root].inclusive += counted_calls(arc);
		tree->total += counted_calls(arc);
	}
	vec_free(&arcs);
}

/* What --depth and --min-calls cut off stays with the last function that they keep. */
static void take_own(struct costs *costs)
{
	bool is_sampled = costs->graph->profile->event;

	for (u32 i = 0; i < costs->tree.branches.nr; i++) {
		const struct branch *branch = &costs->tree.branches.at[i];
		u64 *self = costs->of[i].self;

		self[MEASURE_COUNT] = branch->inclusive;
		self[MEASURE_AMOUNT] = is_sampled ? branch->period : branch->own ? branch->ns : 0;
		if (branch->parent != NONE)
			costs->of[branch->parent].self[MEASURE_COUNT] -= branch->inclusive;
	}
}

/* A call's time includes that of its callees, also where an inlined function lies between. */
static void deduct_times(struct costs *costs)
{
	const struct branch *branches = costs->tree.branches.at;
	u64 *beneath = xcalloc(costs->tree.branches.nr, sizeof(*beneath));

	for (u32 i = costs->tree.branches.nr; i--;) {
		u64 *ns = &costs->of[i].self[MEASURE_AMOUNT];

		*ns -= MIN(*ns, beneath[i]);
		if (branches[i].parent != NONE)
			beneath[branches[i].parent] += MAX(branches[i].ns, beneath[i]);
	}
	free(beneath);
}

static void add_up(struct costs *costs)
{
	for (u32 i = costs->tree.branches.nr; i--;) {
		u32 parent = costs->tree.branches.at[i].parent;
		u64 *outer = parent == NONE ? costs->total : costs->of[parent].inclusive;

		for (int m = 0; m < MAX_MEASURES; m++) {
			costs->of[i].inclusive[m] += costs->of[i].self[m];
			outer[m] += costs->of[i].inclusive[m];
		}
	}
}

static bool knows_every_period(const struct costs *costs)
{
	for (u32 i = 0; i < costs->tree.branches.nr; i++) {
		const struct branch *branch = &costs->tree.branches.at[i];

		if (costs->of[i].self[MEASURE_COUNT] != branch->own ||
		    (branch->own && !branch->period))
			return false;
	}
	return true;
}

static const char *explain_shortfall(const struct costs *costs)
{
	const struct profile *profile = costs->graph->profile;
	u64 all = costs->graph->steps.nr ? profile->chained : profile->calls;
	u64 lacking = all - MIN(all, costs->total[MEASURE_COUNT]);

	if (!lacking || costs->graph->selection)
		return NULL;
	return internf(
		"left out %s call%s from a function to a part of itself, such as f.part.0; --raw keeps those",
		grouped(lacking).text, plural(lacking));
}

static void add_comments(struct costs *costs)
{
	const struct graph *graph = costs->graph;

	vec_push(&costs->comments, graph_title(graph));
	vec_for_each(alert, &graph->alerts)
		vec_push(&costs->comments, *alert);
	vec_for_each(remark, &graph->remarks)
		vec_push(&costs->comments, *remark);
	if (!graph->steps.nr)
		vec_push(
			&costs->comments,
			"recorded as pairs: each path is one caller and one callee, so inclusive counts are partial");
	if (costs->shortfall)
		vec_push(&costs->comments, costs->shortfall);
}

/* @graph has been through select_apply(), and outlives @costs. */
void costs_compose(struct costs *costs, const struct graph *graph)
{
	bool is_sampled = graph->profile->event;

	*costs = (struct costs){ graph };
	if (graph->steps.nr)
		tree_compose(&costs->tree, graph);
	else
		tree_of_pairs(&costs->tree, graph);
	costs->of = xcalloc(costs->tree.branches.nr, sizeof(*costs->of));
	take_own(costs);
	if (!is_sampled)
		deduct_times(costs);
	add_up(costs);
	costs->nr_measures =
		1 + (costs->total[MEASURE_AMOUNT] && (!is_sampled || knows_every_period(costs)));
	costs->shortfall = explain_shortfall(costs);
	add_comments(costs);
}

void costs_free(struct costs *costs)
{
	tree_free(&costs->tree);
	vec_free(&costs->comments);
	free(costs->of);
}
