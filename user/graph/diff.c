// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "graph/diff.h"
#include "graph/importance.h"
#include "util/intern.h"

/* A helper's change says less than its size suggests: it is an effect, not a cause. */
#define HELPER_WEIGHT 0.05

u64 scaled_count(u64 calls, double scale)
{
	if (scale == 1 || !calls)
		return calls;
	/* What ran must not round to "gone". */
	return MAX(llround((double)calls * scale), 1);
}

static bool ran(const struct node *node)
{
	return node->in.nr || node->out.nr;
}

static struct key key_of(const struct graph *graph, const struct node *node, bool with_file)
{
	const char *host = node->host == NONE ? NULL : graph->nodes.at[node->host].name;

	return KEY(KEY_PTR(node->name), KEY_PTR(host),
		   with_file ? KEY_PTR(node->defined.file ?: node->module) : 0);
}

/* Which names belong to one function at most on each side? Those match even if the file differs. */
static void find_shared_names(const struct graph *graph, struct keymap *shared)
{
	struct keymap seen = {};

	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if (ran(node) && keymap_add(&seen, key_of(graph, node, false)) < nr)
			keymap_add(shared, key_of(graph, node, false));
	}
	keymap_free(&seen);
}

struct matcher {
	struct graph *diff;
	struct keymap shared_names;
	struct keymap ids;
};

static u32 match_node(struct matcher *m, const struct graph *graph, u32 index)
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

static void add_side(struct matcher *m, const struct graph *graph, bool is_before, double scale)
{
	struct graph *diff = m->diff;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const struct node *node = &graph->nodes.at[i];
		struct node *match;
		u32 id;

		if (!ran(node))
			continue;
		id = match_node(m, graph, i);
		match = &diff->nodes.at[id];
		*(is_before ? &match->calls_before : &match->calls) +=
			scaled_count(node->calls, scale);
		match->listed |= node->listed;
		match->hidden |= node->hidden;
	}
	vec_for_each(edge, &graph->edges) {
		struct graph_edge *match = graph_add_edge(diff, match_node(m, graph, edge->from),
							  match_node(m, graph, edge->to));

		*(is_before ? &match->calls_before : &match->calls) +=
			scaled_count(edge->calls, scale);
		/* For now the flow is a signed difference. */
		match->flow += is_before ? -scaled_count(edge->flow, scale) :
					   scaled_count(edge->flow, scale);
		match->kinds |= edge->kinds;
		match->contexts |= edge->contexts;
		match->passes |= edge->passes;
		match->shown |= edge->shown;
	}
}

static void keep_changes(struct graph *diff)
{
	vec_for_each(edge, &diff->edges) {
		edge->flow = edge->calls || edge->calls_before ?
				     distance(edge->calls, edge->calls_before) :
				     (u64)imaxabs((s64)edge->flow);
		edge->passes &= edge->flow != 0;
		edge->shown &= edge->flow != 0;
	}
	vec_for_each(node, &diff->nodes) {
		node->listed &= node->calls != node->calls_before;
		node->selected = node->listed;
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

/* With @normalize, the second is scaled to as many calls as the first has. */
void graph_diff(struct graph *diff, const struct graph *before, const struct graph *after,
		bool normalize)
{
	double scale =
		normalize ? (double)MAX(all_calls(before), 1) / (double)MAX(all_calls(after), 1) :
			    1;
	struct matcher m = { .diff = diff };

	*diff = (struct graph){ .profile = after->profile,
				.selection = after->selection,
				.is_diff = true };
	find_shared_names(before, &m.shared_names);
	find_shared_names(after, &m.shared_names);
	add_side(&m, before, true, 1);
	add_side(&m, after, false, scale);
	keep_changes(diff);
	graph_connect(diff);
	keymap_free(&m.shared_names);
	keymap_free(&m.ids);

	vec_push(&diff->remarks, internf("Before: %s", profile_summary(before->profile)));
	vec_push(&diff->remarks, internf("After: %s", profile_summary(after->profile)));
	if (normalize)
		vec_push(&diff->remarks,
			 internf("After: counts are scaled by %.4g, to the same total", scale));
	add_remarks(&diff->remarks, "Before", &before->remarks);
	add_remarks(&diff->remarks, "After", &after->remarks);
	add_remarks(&diff->alerts, "Before", &before->alerts);
	add_remarks(&diff->alerts, "After", &after->alerts);
}

/* Rows go by how many changed calls they lead to, and how complete their own change is. */
static struct row change_row(u64 before, u64 after, double weight)
{
	double size = (double)distance(before, after);

	weight = MAX(weight, HELPER_WEIGHT * size) * size / (double)MAX(before, after);
	return (struct row){
		.rank = { (u64)MIN(16 * weight, 1e18), distance(before, after) },
		.cells = { number_cell(after - before),
			   text_cell(!before ? "new" :
				     after   ? "changed" :
					       "gone"),
			   number_cell(before), number_cell(after) },
	};
}

#define CHANGE_COLUMNS                                                         \
	{ "change", COLUMN_SIGNED }, { "status" }, { "before", COLUMN_COUNT }, \
	{                                                                      \
		"after", COLUMN_COUNT                                          \
	}

static const struct column function_columns[] = { CHANGE_COLUMNS, { "function" }, { "file" }, {} };

static void by_function(struct table *table, const struct graph *diff)
{
	double *weights = weigh_edges_without_helpers(diff);

	vec_for_each(node, &diff->nodes) {
		double weight = 0;
		struct row row;

		if (!node->listed)
			continue;
		vec_for_each(edge, &node->in)
			weight += weights[*edge - diff->edges.at];
		row = change_row(node->calls_before, node->calls, weight);
		row.cells[4] = text_cell(node->name);
		row.cells[5] = text_cell(node->defined.file);
		vec_push(&table->rows, row);
	}
	free(weights);
}

static const struct column edge_columns[] = { CHANGE_COLUMNS, { "caller" }, { "callee" }, {} };

static void by_edge(struct table *table, const struct graph *diff)
{
	double *weights = weigh_edges_without_helpers(diff);

	vec_for_each(edge, &diff->edges) {
		struct row row;

		if (!edge->shown || edge->calls == edge->calls_before)
			continue;
		row = change_row(edge->calls_before, edge->calls, weights[edge - diff->edges.at]);
		row.cells[4] = text_cell(edge_caller(diff, edge)->name);
		row.cells[5] = text_cell(edge_callee(diff, edge)->name);
		vec_push(&table->rows, row);
	}
	free(weights);
}

const struct grouping diff_groupings[] = {
	{ "function", false, function_columns, by_function },
	{ "edge", false, edge_columns, by_edge },
	{},
};
