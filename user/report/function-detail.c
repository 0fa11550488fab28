// SPDX-License-Identifier: GPL-2.0-only
#include "report/function-detail.h"

struct gatherer {
	struct detail *detail;
	const struct graph *graph;
	struct keymap callers, callees;
};

static const struct node *find_node(const struct graph *graph, const char *name, const char *file)
{
	const struct node *best = NULL;

	vec_for_each(node, &graph->nodes)
		if (streq(node->name, name) && (node->in.nr || node->out.nr) &&
		    (!file || !strcmp_null(node->defined.file, file)) &&
		    (!best || node->calls > best->calls))
			best = node;
	return best;
}

static bool is_copy(const struct node *node, const struct node *of)
{
	return node->name == of->name && node->defined.file == of->defined.file;
}

static void add_crossing(crossing_list *list, struct keymap *ids, struct crossing crossing)
{
	const struct node *other = crossing.other;
	u32 place = crossing.at.line ?: crossing.site;
	u32 id = keymap_add(ids, KEY(KEY_PTR(other->name), KEY_PTR(other->defined.file),
				     KEY_PAIR(place, crossing.kinds)));

	if (id == list->nr) {
		vec_push(list, crossing);
		return;
	}
	list->at[id].calls += crossing.calls;
	list->at[id].calls_before += crossing.calls_before;
}

static void add_pair(struct gatherer *g, const struct node *from, const struct node *to,
		     struct crossing crossing)
{
	struct detail *detail = g->detail;

	crossing.other = from;
	if (is_copy(to, detail->node) && !streq(from->name, NAME_OUTSIDE))
		add_crossing(&detail->callers, &g->callers, crossing);
	crossing.other = to;
	if (is_copy(from, detail->node))
		add_crossing(&detail->callees, &g->callees, crossing);
}

/* One node stands for all that leads to the kept paths; the site may know who it was. */
static const struct node *caller_of(const struct graph *graph, const struct arc *arc)
{
	const struct node *from = link_from(graph, &graph->links.at[arc->link]);

	if (!streq(from->name, NAME_OUTSIDE))
		return from;
	if (arc->site == NONE)
		return NULL;
	return &graph->nodes.at[graph->node_of[graph->profile->sites.at[arc->site].function]];
}

/* The caller's own line, not one of what is inlined into it; but a pointer is known by that. */
static struct position line_of(const struct graph *graph, const struct arc *arc, const char *caller)
{
	const struct profile *profile = graph->profile;
	u32 frame = arc->frame;

	if (frame == NONE || arc->kinds & ARC_INDIRECT)
		return arc_position(graph, arc);
	while (frame &&
	       profile->frames.at[profile->sites.at[arc->site].first_frame + frame].name != caller)
		frame--;
	return call_position(graph, arc->site, frame);
}

static void add_arc(struct gatherer *g, const struct arc *arc)
{
	const struct node *from = caller_of(g->graph, arc);
	const struct node *to = link_to(g->graph, &g->graph->links.at[arc->link]);
	u64 calls = arc->kinds & (ARC_INLINED | ARC_UNSEEN) ? 0 : arc->calls;
	struct detail *detail = g->detail;

	if (from && (is_copy(from, detail->node) || is_copy(to, detail->node)))
		add_pair(g, from, to,
			 (struct crossing){ .at = line_of(g->graph, arc, from->name),
					    .site = arc->site,
					    .kinds = arc->kinds,
					    .calls = calls });
	if (arc->kinds & ARC_UNCOUNTED || !is_copy(to, detail->node))
		return;
	detail->by_context[arc->context] += arc->calls;
	while (detail->by_cpu.nr <= arc->cpu)
		vec_push(&detail->by_cpu, 0);
	detail->by_cpu.at[arc->cpu] += arc->calls;
}

static int busiest_first(const void *left, const void *right)
{
	const struct crossing *a = left, *b = right;

	return CMP(MAX(b->calls, b->calls_before), MAX(a->calls, a->calls_before)) ?:
		       strcmp_null(a->at.file, b->at.file)			   ?:
		       CMP(a->at.line, b->at.line)				   ?:
		       node_cmp(a->other, b->other);
}

/* Without a @file, of the most-called function of that name. Returns false if none ran. */
bool detail_compose(struct detail *detail, const struct graph *graph, const char *name,
		    const char *file)
{
	struct gatherer g = { detail, graph };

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
	vec_for_each(arc, &graph->arcs)
		add_arc(&g, arc);
	if (graph->is_diff)
		vec_for_each(link, &graph->links)
			add_pair(&g, link_from(graph, link), link_to(graph, link),
				 (struct crossing){ .site = NONE,
						    .kinds = link->kinds,
						    .calls = link->calls,
						    .calls_before = link->calls_before });
	vec_sort(&detail->callers, busiest_first);
	vec_sort(&detail->callees, busiest_first);
	keymap_free(&g.callers);
	keymap_free(&g.callees);
	return true;
}
