// SPDX-License-Identifier: GPL-2.0-only
#include "report/function-detail.h"

static const struct node *find_node(const struct graph *graph, const char *name, const char *file)
{
	const struct node *best = NULL;

	vec_for_each(node, &graph->nodes)
		if (streq(node->name, name) && node_has_edges(node) &&
		    (!file || !strcmp_null(node->defined.file, file)) &&
		    (!best || node->calls > best->calls))
			best = node;
	return best;
}

static bool is_copy(const struct node *node, const struct node *of)
{
	return node->name == of->name && node->defined.file == of->defined.file;
}

/*
 * The node "[outside]" stands for all callers of the kept paths, but the site says which one it
 * was.
 */
static const struct node *caller_of(const struct graph *graph, const struct site_edge *site_edge)
{
	const struct node *from = edge_caller(graph, &graph->edges.at[site_edge->edge]);

	if (!streq(from->name, NAME_OUTSIDE))
		return from;
	if (site_edge->site == NONE)
		return NULL;
	return &graph->nodes.at[graph->node_of[graph->profile->sites.at[site_edge->site].function]];
}

/* Return the index of @row in @list, to which it is added unless its line is there already. */
static u32 add_row(call_site_row_list *list, struct keymap *ids, struct call_site_row row)
{
	u32 place = row.at.line ?: row.site;
	u32 id = keymap_add(ids, KEY(KEY_PTR(row.other->name), KEY_PTR(row.other->defined.file),
				     KEY_PAIR(place, row.kinds)));

	if (id == list->nr)
		vec_push(list, row);
	return id;
}

/* Return the end of a call that is not the function, or NULL if the call is not for this list. */
static const struct node *other_end(const struct detail *detail, const struct node *from,
				    const struct node *to, bool callees)
{
	if (!from || streq(from->name, NAME_OUTSIDE))
		return NULL;
	if (callees)
		return is_copy(from, detail->node) ? to : NULL;
	return is_copy(to, detail->node) ? from : NULL;
}

static void add_sites(struct detail *detail, const struct graph_view *view, bool callees)
{
	call_site_row_list *list = callees ? &detail->callees : &detail->callers;
	const struct graph *graph = view->graph;
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree index_list rows = {};
	__autofree u64 *weights = NULL;

	vec_for_each(site_edge, &graph->site_edges) {
		const struct node *to = edge_callee(graph, &graph->edges.at[site_edge->edge]);
		struct call_site_row row = {
			other_end(detail, caller_of(graph, site_edge), to, callees),
			site_edge_position(graph, site_edge), site_edge->site, site_edge->kinds
		};
		u32 id = row.other ? add_row(list, &ids, row) : NONE;

		vec_push(&rows, id);
		if (id != NONE && row.kinds & EDGE_HANDOFF)
			list->at[id].weight += site_edge->calls;
	}
	weights = graph_view_sum_site_edges(view, rows.at, list->nr);
	for (u32 i = 0; i < list->nr; i++)
		list->at[i].weight += weights[i];
}

/* A diff has edges, but no sites. */
static void add_edges(struct detail *detail, const struct graph_view *view, bool callees)
{
	call_site_row_list *list = callees ? &detail->callees : &detail->callers;
	const struct graph *graph = view->graph;
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree index_list rows = {};
	__autofree u64 *after = NULL;
	__autofree u64 *before = NULL;

	vec_for_each(edge, &graph->edges) {
		struct call_site_row row = { other_end(detail, edge_caller(graph, edge),
						       edge_callee(graph, edge), callees),
					     .site = NONE, .kinds = edge->kinds };

		vec_push(&rows, row.other ? add_row(list, &ids, row) : NONE);
	}
	after = graph_view_sum_edges(view, SIDE_AFTER, rows.at, list->nr);
	before = graph_view_sum_edges(view, SIDE_BEFORE, rows.at, list->nr);
	for (u32 i = 0; i < list->nr; i++) {
		list->at[i].weight = after[i];
		list->at[i].weight_before = before[i];
	}
}

static void add_places(struct detail *detail, const struct graph_view *view, const bool *copies)
{
	__autofree cpu_context_weights list = graph_view_by_cpu_context(view, copies, false);

	vec_for_each(item, &list) {
		detail->by_context[item->context] += item->weight;
		if (item->cpu == UNKNOWN_CPU) {
			detail->on_unknown_cpu += item->weight;
			continue;
		}
		while (detail->by_cpu.nr <= item->cpu)
			vec_push(&detail->by_cpu, 0);
		detail->by_cpu.at[item->cpu] += item->weight;
	}
}

static void weigh_copies(struct detail *detail, const struct graph_view *view)
{
	const struct graph *graph = view->graph;
	__autofree bool *copies = xcalloc(graph->nodes.nr, sizeof(*copies));
	__autofree u32 *group_of = xcalloc(graph->nodes.nr, sizeof(*group_of));
	__autofree u64 *after = NULL;
	__autofree u64 *before = NULL;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const struct node *node = &graph->nodes.at[i];

		copies[i] = is_copy(node, detail->node);
		group_of[i] = copies[i] ? 0 : NONE;
		detail->nr_hosts += copies[i] && node->host != NONE;
		detail->inclusive += copies[i] ? node->inclusive : 0;
	}
	after = graph_view_sum_nodes(view, SIDE_AFTER, group_of, 1);
	before = graph_view_sum_nodes(view, SIDE_BEFORE, group_of, 1);
	detail->weight = *after;
	detail->weight_before = *before;
	if (metric_is_per_stack(view->weights.metric) && !graph->is_diff)
		detail->inclusive = detail->weight;
	add_places(detail, view, copies);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct call_site_row *a = left, *b = right;

	return CMP(MAX(b->weight, b->weight_before), MAX(a->weight, a->weight_before)) ?:
		       strcmp_null(a->at.file, b->at.file)			       ?:
		       CMP(a->at.line, b->at.line)				       ?:
		       node_cmp(a->other, b->other);
}

/* Without a @file, take the most-called function of that @name. Returns false if none ran. */
bool detail_compose(struct detail *detail, const struct graph_view *view, const char *name,
		    const char *file)
{
	*detail = (struct detail){ .node = find_node(view->graph, name, file) };
	if (!detail->node)
		return false;
	weigh_copies(detail, view);
	for (int callees = 0; callees <= 1; callees++)
		(view->graph->is_diff ? add_edges : add_sites)(detail, view, callees);
	vec_sort(&detail->callers, heaviest_first);
	vec_sort(&detail->callees, heaviest_first);
	return true;
}
