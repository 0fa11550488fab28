// SPDX-License-Identifier: GPL-2.0-only
#include "profile/graph.h"
#include "util/intern.h"
#include "util/text.h"

/* Another tracer that hooks returns has put its own address where the caller's was. */
static const char *shown_name(const char *name)
{
	bool is_hook = streq(name, "return_to_handler") || streq(name, "arch_rethook_trampoline") ||
		       streq(name, "__kretprobe_trampoline");

	return is_hook ? intern(KMAG_NAME_UNKNOWN) : name;
}

static void add_nodes(struct graph *graph)
{
	vec_for_each(function, &graph->profile->functions) {
		const struct object *object = function_object(graph->profile, function);

		vec_push(&graph->nodes, {
						.name = shown_name(function->name),
						.module = object ? object->name : NULL,
						.defined = function->defined,
						.resolved = !object || object->resolved,
					});
	}
}

static void add_arc(struct graph *graph, u32 from, u32 to, struct arc arc)
{
	struct link *link;

	arc.link = keymap_add(&graph->link_ids, KEY(from, to));
	if (arc.link == graph->links.nr)
		vec_push(&graph->links, { .from = from, .to = to });
	link = &graph->links.at[arc.link];
	link->calls += arc.calls;
	link->contexts |= BIT(graph->profile->edges.at[arc.edge].context);
	graph->nodes.at[to].calls += arc.calls;
	vec_push(&graph->arcs, arc);
}

static int busiest_first(const void *left, const void *right, void *context)
{
	const struct link *a = *(struct link *const *)left, *b = *(struct link *const *)right;
	const struct graph *graph = context;

	return CMP(b->calls, a->calls)					  ?:
		       node_cmp(link_from(graph, a), link_from(graph, b)) ?:
		       node_cmp(link_to(graph, a), link_to(graph, b));
}

static void connect_nodes(struct graph *graph)
{
	VEC(struct link *) links = {};

	vec_for_each(link, &graph->links)
		vec_push(&links, link);
	vec_sort_with(&links, busiest_first, graph);
	vec_for_each(link, &links) {
		vec_push(&link_from(graph, *link)->out, *link);
		vec_push(&link_to(graph, *link)->in, *link);
	}
	vec_free(&links);
}

/* @calls says how many calls of each of the profile's edges to take. */
void graph_build(struct graph *graph, const struct profile *profile, const u64 *calls)
{
	*graph = (struct graph){ .profile = profile };
	add_nodes(graph);

	for (u32 i = 0; i < profile->edges.nr; i++) {
		const struct edge *edge = &profile->edges.at[i];
		struct arc arc = { .edge = i, .site = edge->site, .calls = calls[i] };

		if (arc.calls)
			add_arc(graph, profile->sites.at[edge->site].function, edge->callee, arc);
	}
	connect_nodes(graph);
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
}

/* What was recorded and what is selected, in a line. */
const char *graph_title(const struct graph *graph)
{
	const char *summary = profile_summary(graph->profile);

	return graph->selection ? internf("%s; %s", summary, graph->selection) : summary;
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
