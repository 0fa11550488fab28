// SPDX-License-Identifier: GPL-2.0-only
#include "graph/graph.h"
#include "util/intern.h"
#include "util/text.h"

/* Find the edge or add it. The result is valid until the next edge is added. */
struct graph_edge *graph_add_edge(struct graph *graph, u32 from, u32 to)
{
	u32 id = keymap_add(&graph->edge_ids, KEY(from, to));

	if (id == graph->edges.nr)
		vec_push(&graph->edges, { .from = from, .to = to });
	return &graph->edges.at[id];
}

void graph_add_site_edge(struct graph *graph, u32 from, u32 to, struct site_edge site_edge)
{
	struct graph_edge *edge = graph_add_edge(graph, from, to);

	site_edge.edge = edge - graph->edges.at;
	if (site_edge.kinds & EDGE_UNPROVEN) {
		edge->kinds = edge->traffic ? edge->kinds : site_edge.kinds;
		edge->traffic = edge->traffic ?: site_edge.calls;
	} else {
		edge->traffic += site_edge.calls;
		edge->kinds |= site_edge.kinds;
		edge->contexts |= BIT(site_edge.context);
	}
	if (site_edge.kinds & EDGE_HANDOFF)
		edge->handoffs += site_edge.calls;
	if (!(site_edge.kinds & EDGE_UNCOUNTED)) {
		edge->calls += site_edge.calls;
		graph->nodes.at[to].calls += site_edge.calls;
	}
	vec_push(&graph->site_edges, site_edge);
}

/* The busiest edge comes first, and names break ties. */
int edge_cmp(const struct graph *graph, const struct graph_edge *a, const struct graph_edge *b)
{
	int order = CMP(b->traffic, a->traffic);

	order = order ?: node_cmp(edge_caller(graph, a), edge_caller(graph, b));
	return order ?: node_cmp(edge_callee(graph, a), edge_callee(graph, b));
}

static int busiest_first(const void *left, const void *right, void *graph)
{
	return edge_cmp(graph, *(const struct graph_edge *const *)left,
			*(const struct graph_edge *const *)right);
}

/* Give each node its lists of edges, sorted by their traffic. */
void graph_connect(struct graph *graph)
{
	__autofree edge_list edges = {};

	vec_for_each(edge, &graph->edges)
		vec_push(&edges, edge);
	vec_sort_with(&edges, busiest_first, graph);
	vec_for_each(edge, &edges) {
		vec_push(&graph->nodes.at[(*edge)->from].out, *edge);
		vec_push(&graph->nodes.at[(*edge)->to].in, *edge);
	}
}

void path_sums_free(struct path_sums *sums)
{
	free(sums->own);
	free(sums->inclusive);
}

void graph_free(struct graph *graph)
{
	vec_for_each(node, &graph->nodes) {
		vec_free(&node->in);
		vec_free(&node->out);
	}
	vec_free(&graph->nodes);
	vec_free(&graph->site_edges);
	vec_free(&graph->edges);
	keymap_free(&graph->edge_ids);

	vec_free(&graph->path_nodes);
	path_sums_free(&graph->path_counts);
	free(graph->walk_order);
	free(graph->path_node_of);
	free(graph->node_of);
	*graph = (struct graph){};
}

const struct graph_edge *graph_find_edge(const struct graph *graph, u32 from, u32 to)
{
	u32 id = keymap_find(&graph->edge_ids, KEY(from, to));

	return id == NONE ? NULL : &graph->edges.at[id];
}

/* The line of source at which a @frame of @site makes its call. */
struct position call_position(const struct graph *graph, u32 site, u32 frame)
{
	const struct profile *profile = graph->profile;

	if (frame == NONE)
		return (struct position){};
	return profile->frames.at[profile->sites.at[site].first_frame + frame].at;
}

struct position site_edge_position(const struct graph *graph, const struct site_edge *site_edge)
{
	return call_position(graph, site_edge->site, site_edge->frame);
}

/* Return the node that calls @path_node. For a root that is "[unknown]" or the like, or NONE. */
u32 path_node_caller(const struct graph *graph, const struct path_node *path_node)
{
	if (path_node->parent != NONE)
		return graph->path_nodes.at[path_node->parent].node;
	if (path_node->site == NONE)
		return NONE;
	return graph->node_of[graph->profile->sites.at[path_node->site].function];
}

u32 site_edge_kinds(const struct site *site)
{
	return (site->is_jump ? EDGE_TAIL : 0) | (site->kind == SITE_INDIRECT ? EDGE_INDIRECT : 0) |
	       (site->kind == SITE_STATIC ? EDGE_STATIC : 0);
}

/* Return "tail,indirect" and the like, interned; NULL for a plain call. */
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

/* An order for breaking ties, so that no output depends on the order of a recording's rows. */
int node_cmp(const struct node *a, const struct node *b)
{
	return strcmp(a->name, b->name)				     ?:
		       strcmp_null(a->module, b->module)	     ?:
		       strcmp_null(a->defined.file, b->defined.file) ?:
		       CMP(b->calls, a->calls)			     ?:
								       CMP(a, b);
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
