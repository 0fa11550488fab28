// SPDX-License-Identifier: GPL-2.0-only
#include "graph/graph.h"
#include "util/intern.h"
#include "util/text.h"

/* Find or add. The link moves when another is added. */
struct link *graph_link(struct graph *graph, u32 from, u32 to)
{
	u32 id = keymap_add(&graph->link_ids, KEY(from, to));

	if (id == graph->links.nr)
		vec_push(&graph->links, { .from = from, .to = to });
	return &graph->links.at[id];
}

void graph_add_arc(struct graph *graph, u32 from, u32 to, struct arc arc)
{
	struct link *link = graph_link(graph, from, to);

	arc.link = link - graph->links.at;
	if (arc.kinds & ARC_UNPROVEN) {
		link->kinds = link->flow ? link->kinds : arc.kinds;
		link->flow = link->flow ?: arc.calls;
	} else {
		link->flow += arc.calls;
		link->kinds |= arc.kinds;
		link->contexts |= BIT(arc.context);
	}
	if (arc.kinds & ARC_HANDOFF)
		link->handoffs += arc.calls;
	if (!(arc.kinds & ARC_UNCOUNTED)) {
		link->calls += arc.calls;
		graph->nodes.at[to].calls += arc.calls;
	}
	vec_push(&graph->arcs, arc);
}

static int busiest_first(const void *left, const void *right, void *context)
{
	const struct link *a = *(struct link *const *)left, *b = *(struct link *const *)right;
	const struct graph *graph = context;

	return CMP(b->flow, a->flow)					  ?:
		       node_cmp(link_from(graph, a), link_from(graph, b)) ?:
		       node_cmp(link_to(graph, a), link_to(graph, b));
}

/* After the last arc. */
void graph_connect(struct graph *graph)
{
	link_list links = {};

	vec_for_each(link, &graph->links)
		vec_push(&links, link);
	vec_sort_with(&links, busiest_first, graph);
	vec_for_each(link, &links) {
		vec_push(&link_from(graph, *link)->out, *link);
		vec_push(&link_to(graph, *link)->in, *link);
	}
	vec_free(&links);
}

void graph_free(struct graph *graph)
{
	vec_for_each(node, &graph->nodes) {
		vec_free(&node->in);
		vec_free(&node->out);
	}
	vec_free(&graph->nodes);
	vec_free(&graph->arcs);
	vec_free(&graph->links);
	keymap_free(&graph->link_ids);
	vec_free(&graph->alerts);
	vec_free(&graph->remarks);
	vec_free(&graph->steps);
	free(graph->step_of);
	free(graph->node_of);
	*graph = (struct graph){};
}

const struct link *graph_find_link(const struct graph *graph, u32 from, u32 to)
{
	u32 id = keymap_find(&graph->link_ids, KEY(from, to));

	return id == NONE ? NULL : &graph->links.at[id];
}

/* Is it selected, and known to have run? */
bool arc_is_reported(const struct graph *graph, const struct arc *arc)
{
	return graph->links.at[arc->link].shown && !(arc->kinds & ARC_UNPROVEN) &&
	       (!graph->indirect || arc->kinds & (ARC_INDIRECT | ARC_STATIC));
}

/* The line of source that makes the call. */
struct position call_position(const struct graph *graph, u32 site, u32 frame)
{
	const struct profile *profile = graph->profile;

	if (frame == NONE)
		return (struct position){};
	return profile->frames.at[profile->sites.at[site].first_frame + frame].at;
}

struct position arc_position(const struct graph *graph, const struct arc *arc)
{
	return call_position(graph, arc->site, arc->frame);
}

u32 site_arc_kinds(const struct site *site)
{
	return (site->is_jump ? ARC_TAIL : 0) | (site->kind == SITE_INDIRECT ? ARC_INDIRECT : 0) |
	       (site->kind == SITE_STATIC ? ARC_STATIC : 0);
}

/* Interned; NULL for a plain call. */
const char *kinds_text(u32 kinds)
{
	static const char *const names[] = { "tail",	"indirect", "static", "uncertain",
					     "inlined", "unseen",   NULL,     "handoff" };
	const char *text = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (kinds & BIT(i) && names[i])
			text = text ? internf("%s,%s", text, names[i]) : intern(names[i]);
	return text;
}

/* What was recorded and what is selected, in a line. */
const char *graph_title(const struct graph *graph)
{
	const char *title = graph->title ?: profile_summary(graph->profile);

	return graph->selection ? internf("%s; %s", title, graph->selection) : title;
}

/* Breaks ties, so that no output depends on the order of a recording's rows. */
int node_cmp(const struct node *a, const struct node *b)
{
	return strcmp(a->name, b->name)				     ?:
		       strcmp_null(a->module, b->module)	     ?:
		       strcmp_null(a->defined.file, b->defined.file) ?:
		       CMP(b->calls, a->calls)			     ?:
								       CMP(a, b);
}

static int most_called_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(b->calls, a->calls) ?: node_cmp(a, b);
}

/* The listed nodes, most called first. */
index_list graph_listed(const struct graph *graph)
{
	index_list list = {};

	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (graph->nodes.at[i].listed)
			vec_push(&list, i);
	vec_sort_with(&list, most_called_first, graph->nodes.at);
	return list;
}

const char *node_file(const struct node *node)
{
	return node->defined.file;
}

const char *node_dir(const struct node *node)
{
	return node->defined.file ? path_dir(node->defined.file) : NULL;
}

const char *node_module(const struct node *node)
{
	return node->module;
}
