// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/diff.h"
#include "util/intern.h"

u64 scaled_count(u64 calls, double scale)
{
	if (scale == 1 || !calls)
		return calls;
	/* A function that ran must not be rounded down to "gone". */
	return MAX(llround((double)calls * scale), 1);
}

static struct key key_of(const struct graph *graph, const struct node *node, bool with_file)
{
	const char *host = node->host == NONE ? NULL : graph->nodes.at[node->host].name;

	return KEY(KEY_PTR(node->name), KEY_PTR(host),
		   with_file ? KEY_PTR(node->defined.file ?: node->module) : 0);
}

/*
 * Add the names that several functions of @graph have to @shared. Such functions are matched by
 * name and file. All others are matched by name alone, since files move between releases.
 */
static void find_shared_names(const struct graph *graph, struct keymap *shared)
{
	struct keymap seen = {};

	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if (node_has_edges(node) && keymap_add(&seen, key_of(graph, node, false)) < nr)
			keymap_add(shared, key_of(graph, node, false));
	}
	keymap_free(&seen);
}

struct diff_matcher {
	struct graph *diff;
	struct keymap shared_names;
	struct keymap ids;
};

/* One of the two views, and where its nodes and edges are in the diff. */
struct diff_side {
	const struct graph_view *view;
	bool is_before;
	double scale;
	u32 *node_of, *edge_of;
};

static u32 match_node(struct diff_matcher *m, const struct graph *graph, u32 index)
{
	const struct node *node = &graph->nodes.at[index];
	bool shared = keymap_find(&m->shared_names, key_of(graph, node, false)) != NONE;
	u32 host = node->host == NONE ? NONE : match_node(m, graph, node->host);
	u32 id = keymap_add(&m->ids, key_of(graph, node, shared));
	struct node *match;

	if (id == m->diff->nodes.nr)
		vec_push(&m->diff->nodes, { .name = node->name, .resolved = true, .host = host });
	match = &m->diff->nodes.at[id];
	match->module = node->module;
	if (node->defined.file)
		match->defined = node->defined;
	return id;
}

static void add_counts(struct diff_matcher *m, struct diff_side *side)
{
	const struct graph *graph = side->view->graph;

	side->node_of = xcalloc(graph->nodes.nr, sizeof(*side->node_of));
	side->edge_of = xcalloc(graph->edges.nr, sizeof(*side->edge_of));
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		struct node *match;

		side->node_of[i] = node_has_edges(&graph->nodes.at[i]) ? match_node(m, graph, i) :
									 NONE;
		if (side->node_of[i] == NONE)
			continue;
		match = &m->diff->nodes.at[side->node_of[i]];
		*(side->is_before ? &match->calls_before : &match->calls) +=
			scaled_count(graph->nodes.at[i].calls, side->scale);
	}
	vec_for_each(edge, &graph->edges) {
		struct graph_edge *match =
			graph_add_edge(m->diff, side->node_of[edge->from], side->node_of[edge->to]);

		side->edge_of[edge - graph->edges.at] = match - m->diff->edges.at;
		*(side->is_before ? &match->calls_before : &match->calls) +=
			scaled_count(edge->calls, side->scale);
		match->kinds |= edge->kinds;
		match->contexts |= edge->contexts;
	}
}

/* Mark what either side selects, and add each edge's traffic on this side to @traffic. */
static void add_marks(struct graph_view *diff, const struct diff_side *side, u64 *traffic)
{
	const struct graph_view *view = side->view;

	for (u32 i = 0; i < view->graph->nodes.nr; i++) {
		if (side->node_of[i] == NONE)
			continue;
		diff->nodes[side->node_of[i]].listed |= view->nodes[i].listed;
		diff->nodes[side->node_of[i]].hidden |= view->nodes[i].hidden;
	}
	for (u32 i = 0; i < view->graph->edges.nr; i++) {
		u32 id = side->edge_of[i];

		diff->edges[id].passes |= view->edges[i].passes;
		diff->edges[id].shown |= view->edges[i].shown;
		traffic[id] += scaled_count(view->graph->edges.at[i].traffic, side->scale);
	}
}

static void mark_changes(struct graph_view *diff, const struct diff_side *before,
			 const struct diff_side *after)
{
	const struct graph *graph = diff->graph;
	__autofree u64 *traffic_before = xcalloc(graph->edges.nr, sizeof(*traffic_before));
	__autofree u64 *traffic_after = xcalloc(graph->edges.nr, sizeof(*traffic_after));

	add_marks(diff, before, traffic_before);
	add_marks(diff, after, traffic_after);
	for (u32 i = 0; i < graph->edges.nr; i++) {
		const struct graph_edge *edge = &graph->edges.at[i];
		u64 change = edge->calls || edge->calls_before ?
				     distance(edge->calls, edge->calls_before) :
				     distance(traffic_after[i], traffic_before[i]);

		diff->weights.edges[i] = change;
		if (!change)
			diff->edges[i] = (struct edge_marks){};
	}
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		diff->nodes[i].listed &= graph->nodes.at[i].calls !=
					 graph->nodes.at[i].calls_before;
		diff->nodes[i].selected = diff->nodes[i].listed;
	}
}

static u64 all_calls(const struct graph *graph)
{
	u64 calls = 0;

	vec_for_each(node, &graph->nodes)
		calls += node->calls;
	return calls;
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

/* With @normalize, @after is scaled to as many calls as @before has. */
void graph_diff_init(struct graph_diff *diff, const struct graph_view *before,
		     const struct graph_view *after, bool normalize)
{
	struct diff_side sides[] = { { before, true, 1 }, { after, false, 1 } };
	struct diff_matcher m = { .diff = &diff->graph };
	const char *scaling = NULL;

	if (normalize) {
		sides[1].scale = (double)MAX(all_calls(before->graph), 1) /
				 (double)MAX(all_calls(after->graph), 1);
		scaling = internf("After: counts are scaled by %.4g, to the same total",
				  sides[1].scale);
	}
	diff->graph =
		(struct graph){ after->graph->profile, after->graph->metric, .is_diff = true };
	find_shared_names(before->graph, &m.shared_names);
	find_shared_names(after->graph, &m.shared_names);
	add_counts(&m, &sides[0]);
	add_counts(&m, &sides[1]);

	graph_view_init_unmarked(&diff->view, &diff->graph);
	mark_changes(&diff->view, &sides[0], &sides[1]);
	write_caption(&diff->view.caption, &before->caption, &after->caption, scaling);
	graph_connect(&diff->graph, diff->view.weights.edges);

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		free(sides[i].node_of);
		free(sides[i].edge_of);
	}
	keymap_free(&m.shared_names);
	keymap_free(&m.ids);
}

void graph_diff_free(struct graph_diff *diff)
{
	graph_view_free(&diff->view);
	graph_free(&diff->graph);
}
