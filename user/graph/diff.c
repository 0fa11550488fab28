// SPDX-License-Identifier: GPL-2.0-only
#include "graph/diff.h"
#include "graph/diff-match.h"
#include "graph/view-sums.h"
#include "util/intern.h"

/* Mark what either side selects. */
static void add_marks(struct graph_view *diff, const struct diff_side *side)
{
	const struct graph_view *view = side->view;

	for (u32 i = 0; i < view->graph->nodes.nr; i++) {
		if (side->node_of[i] == NONE)
			continue;
		diff->nodes[side->node_of[i]].listed |= view->nodes[i].listed;
		diff->nodes[side->node_of[i]].hidden |= view->nodes[i].hidden;
	}
	for (u32 i = 0; i < view->graph->edges.nr; i++) {
		diff->edges[side->edge_of[i]].passes |= view->edges[i].passes;
		diff->edges[side->edge_of[i]].shown |= view->edges[i].shown;
	}
}

/* Add a side's weights to @nodes and @edges, and its ranks to @ranks. */
static void add_weights(const struct diff_side *side, u64 *nodes, u64 *edges, u64 *ranks)
{
	const struct weights *weights = &side->view->weights;

	for (u32 i = 0; i < side->view->graph->nodes.nr; i++)
		if (side->node_of[i] != NONE)
			nodes[side->node_of[i]] += scaled_weight(weights->nodes[i], side->scale);
	for (u32 i = 0; i < side->view->graph->edges.nr; i++) {
		edges[side->edge_of[i]] += scaled_weight(weights->edges[i], side->scale);
		ranks[side->edge_of[i]] += scaled_weight(weights->ranks[i], side->scale);
	}
}

static void weigh_changes(struct graph_view *diff)
{
	const struct graph *graph = diff->graph;
	struct weights *weights = &diff->weights;
	__autofree u64 *ranks_before = xcalloc(graph->edges.nr, sizeof(*ranks_before));

	add_weights(&diff->sides[SIDE_BEFORE], weights->nodes_before, weights->edges_before,
		    ranks_before);
	add_weights(&diff->sides[SIDE_AFTER], weights->nodes, weights->edges, weights->ranks);
	for (u32 i = 0; i < graph->edges.nr; i++) {
		u64 after = weights->edges[i], before = weights->edges_before[i];

		weights->ranks[i] = after || before ? distance(after, before) :
						      distance(weights->ranks[i], ranks_before[i]);
		if (!weights->ranks[i])
			diff->edges[i] = (struct edge_marks){};
	}
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		diff->nodes[i].listed &= weights->nodes[i] != weights->nodes_before[i];
		diff->nodes[i].selected = diff->nodes[i].listed;
	}
}

static void add_remarks(string_list *to, const char *side, const string_list *from)
{
	vec_for_each(remark, from)
		vec_push(to, internf("%s: %s", side, *remark));
}

static void write_caption(struct caption *caption, const struct caption *before,
			  const struct caption *after, const char *scaling)
{
	*caption = (struct caption){ after->profile, after->metric, .selection = after->selection };
	vec_push(&caption->remarks, internf("Before: %s", profile_summary(before->profile)));
	vec_push(&caption->remarks, internf("After: %s", profile_summary(after->profile)));
	if (scaling)
		vec_push(&caption->remarks, scaling);
	add_remarks(&caption->remarks, "Before", &before->remarks);
	add_remarks(&caption->remarks, "After", &after->remarks);
	add_remarks(&caption->alerts, "Before", &before->alerts);
	add_remarks(&caption->alerts, "After", &after->alerts);
}

/* With @normalize, @after is scaled to the total weight of @before. */
void graph_diff_init(struct graph_diff *diff, const struct graph_view *before,
		     const struct graph_view *after, bool normalize)
{
	const char *scaling = NULL;
	double scale = 1;

	if (normalize) {
		scale = (double)MAX(before->weights.total, 1) /
			(double)MAX(after->weights.total, 1);
		scaling = internf("After: scaled by %.4g, to the same total of %s", scale,
				  metric_amount(before->weights.metric, before->weights.total));
	}
	*diff = (struct graph_diff){
		.graph = { after->graph->profile, after->graph->metric, .is_diff = true },
		.sides = { [SIDE_BEFORE] = { before, 1 }, [SIDE_AFTER] = { after, scale } },
	};
	match_graphs(&diff->graph, diff->sides);
	graph_view_init_blank(&diff->view, &diff->graph, after->weights.metric);
	diff->view.sides = diff->sides;
	for (int i = 0; i < NR_SIDES; i++)
		add_marks(&diff->view, &diff->sides[i]);
	weigh_changes(&diff->view);
	write_caption(&diff->view.caption, &before->caption, &after->caption, scaling);
}

void graph_diff_free(struct graph_diff *diff)
{
	for (int i = 0; i < NR_SIDES; i++) {
		free(diff->sides[i].node_of);
		free(diff->sides[i].edge_of);
	}
	graph_view_free(&diff->view);
	graph_free(&diff->graph);
	*diff = (struct graph_diff){};
}
