// SPDX-License-Identifier: GPL-2.0-only
#include "report/function-detail.h"

struct detail_builder {
	struct detail *detail;
	const struct graph *graph;
	struct keymap callers, callees;
};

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

static void add_call_site_row(call_site_row_list *list, struct keymap *ids,
			      struct call_site_row row)
{
	const struct node *other = row.other;
	u32 place = row.at.line ?: row.site;
	u32 id = keymap_add(ids, KEY(KEY_PTR(other->name), KEY_PTR(other->defined.file),
				     KEY_PAIR(place, row.kinds)));

	if (id == list->nr) {
		vec_push(list, row);
		return;
	}
	list->at[id].calls += row.calls;
	list->at[id].calls_before += row.calls_before;
}

static void add_pair(struct detail_builder *g, const struct node *from, const struct node *to,
		     struct call_site_row row)
{
	struct detail *detail = g->detail;

	row.other = from;
	if (is_copy(to, detail->node) && !streq(from->name, NAME_OUTSIDE))
		add_call_site_row(&detail->callers, &g->callers, row);
	row.other = to;
	if (is_copy(from, detail->node))
		add_call_site_row(&detail->callees, &g->callees, row);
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

/*
 * Return the line in @caller itself, and not in a function inlined into it. A call through a
 * pointer keeps its innermost line, which shows which pointer it is.
 */
static struct position line_of(const struct graph *graph, const struct site_edge *site_edge,
			       const char *caller)
{
	const struct profile *profile = graph->profile;
	u32 frame = site_edge->frame;

	if (frame == NONE || site_edge->kinds & EDGE_INDIRECT)
		return site_edge_position(graph, site_edge);
	while (frame &&
	       profile->frames.at[profile->sites.at[site_edge->site].first_frame + frame].name !=
		       caller)
		frame--;
	return call_position(graph, site_edge->site, frame);
}

static void add_site_edge(struct detail_builder *g, const struct site_edge *site_edge)
{
	const struct node *from = caller_of(g->graph, site_edge);
	const struct node *to = edge_callee(g->graph, &g->graph->edges.at[site_edge->edge]);
	u64 calls = site_edge->kinds & (EDGE_INLINED | EDGE_UNSEEN) ? 0 : site_edge->calls;
	struct detail *detail = g->detail;

	if (from && (is_copy(from, detail->node) || is_copy(to, detail->node)))
		add_pair(g, from, to,
			 (struct call_site_row){ .at = line_of(g->graph, site_edge, from->name),
						 .site = site_edge->site,
						 .kinds = site_edge->kinds,
						 .calls = calls });
	if (site_edge->kinds & EDGE_UNCOUNTED || !is_copy(to, detail->node))
		return;
	detail->by_context[site_edge->context] += site_edge->calls;
	while (detail->by_cpu.nr <= site_edge->cpu)
		vec_push(&detail->by_cpu, 0);
	detail->by_cpu.at[site_edge->cpu] += site_edge->calls;
}

static int busiest_first(const void *left, const void *right)
{
	const struct call_site_row *a = left, *b = right;

	return CMP(MAX(b->calls, b->calls_before), MAX(a->calls, a->calls_before)) ?:
		       strcmp_null(a->at.file, b->at.file)			   ?:
		       CMP(a->at.line, b->at.line)				   ?:
		       node_cmp(a->other, b->other);
}

/* Without a @file, take the most-called function of that @name. Returns false if none ran. */
bool detail_compose(struct detail *detail, const struct graph *graph, const char *name,
		    const char *file)
{
	struct detail_builder g = { detail, graph };

	*detail = (struct detail){ .node = find_node(graph, name, file) };
	if (!detail->node)
		return false;
	vec_for_each(node, &graph->nodes) {
		if (!is_copy(node, detail->node))
			continue;
		detail->nr_hosts += node->host != NONE;
		detail->calls += node->calls;
		detail->calls_before += node->calls_before;
		detail->inclusive += node->inclusive;
	}
	vec_for_each(site_edge, &graph->site_edges)
		add_site_edge(&g, site_edge);
	if (graph->is_diff)
		vec_for_each(edge, &graph->edges)
			add_pair(&g, edge_caller(graph, edge), edge_callee(graph, edge),
				 (struct call_site_row){ .site = NONE,
							 .kinds = edge->kinds,
							 .calls = edge->calls,
							 .calls_before = edge->calls_before });
	vec_sort(&detail->callers, busiest_first);
	vec_sort(&detail->callees, busiest_first);
	keymap_free(&g.callers);
	keymap_free(&g.callees);
	return true;
}
