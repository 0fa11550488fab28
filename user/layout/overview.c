// SPDX-License-Identifier: GPL-2.0-only
#include "graph/importance.h"
#include "layout/overview.h"
#include "util/error.h"
#include "util/intern.h"

#define MAX_INSIDE 20
#define MAX_OUTSIDE 5

/* What weighs less than this share of the heaviest arrow is left out. */
#define FAINT_SHARE 0.002

/* Beside a part's main way in, one with this share of its weight is drawn too. */
#define STRONG_SHARE 0.5

/* Calls of helpers weigh little, or every arrow would lead to the locks. */
#define HELPER_WEIGHT 0.02

/* The first @depth directories of @file that follow @from, or else as many as there are. */
static size_t dirs_len(const char *file, size_t from, u32 depth)
{
	const char *slash;

	while (depth-- && (slash = strchr(file + from, '/')))
		from = slash + 1 - file;
	return from;
}

/* "net/ipv4" is a subsystem, and "net" says too little; "mm" is one as it is. */
static u32 subsystem_depth(const char *file)
{
	static const char *const wide[] = {
		"arch/", "drivers/", "fs/", "kernel/", "net/", "sound/"
	};

	for (size_t i = 0; i < ARRAY_SIZE(wide); i++)
		if (skip_prefix(file, wide[i]))
			return 2;
	return 1;
}

static const char *part_name(const struct node *node, const char *dir)
{
	const char *file = node->defined.file;
	size_t len = strlen(dir), end;

	if (!file || *file == '/')
		return internf("[%s]", node->module ?: "unknown");
	if (*dir && skip_prefix(file, dir)) {
		end = dirs_len(file, len, 1);
		return end > len ? intern_len(file, end) : file;
	}
	end = dirs_len(file, 0, subsystem_depth(file));
	return end ? intern_len(file, end) : file;
}

static u32 add_part(struct overview *overview, struct keymap *ids, const struct node *node)
{
	const char *name = part_name(node, overview->dir);
	u32 id = keymap_add(ids, KEY(KEY_PTR(name)));
	struct node *part;

	if (id == overview->graph.nodes.nr) {
		vec_push(&overview->graph.nodes, { .name = name, .host = NONE });
		vec_push(&overview->nr_functions, 0);
	}
	part = &overview->graph.nodes.at[id];
	if (!node->selected || node->hidden || !skip_prefix(name, overview->dir))
		return id;
	part->selected = part->listed = true;
	overview->nr_functions.at[id]++;
	if (node->listed) {
		part->calls += node->calls;
		part->calls_before += node->calls_before;
	}
	return id;
}

/* A link's flow becomes the weight of the calls that it stands for. */
static void add_edges(struct graph *parts, const struct graph *graph, const u32 *part_of)
{
	double *weights = weigh_edges_without_helpers(graph);

	vec_for_each(edge, &graph->edges) {
		u32 from = part_of[edge->from], to = part_of[edge->to];
		double weight =
			MAX(weights[edge - graph->edges.at], HELPER_WEIGHT * (double)edge->flow);
		struct graph_edge *sum;

		if (!edge->shown || from == to || !(edge->calls || edge->calls_before) ||
		    !graph_wants_pair(parts, from, to))
			continue;
		sum = graph_add_edge(parts, from, to);
		sum->calls += edge->calls;
		sum->calls_before += edge->calls_before;
		sum->flow = (u64)MIN((double)sum->flow + weight + 1, 1e18);
		sum->passes = sum->shown = true;
	}
	free(weights);
}

static const char *normal_dir(const char *dir)
{
	size_t len;

	dir = streq(dir, ".") ? "" : dir + strspn(dir, "/");
	for (len = strlen(dir); len && dir[len - 1] == '/';)
		len--;
	return len ? internf("%.*s/", (int)len, dir) : "";
}

/* @graph has been through select_apply(). The caller frees @overview, also after a failure. */
int overview_compose(struct overview *overview, const struct graph *graph, const char *dir)
{
	u32 *part_of = xcalloc(graph->nodes.nr, sizeof(*part_of));
	struct graph *parts = &overview->graph;
	struct keymap ids = {};

	*overview = (struct overview){ .dir = normal_dir(dir),
				       .graph = { .profile = graph->profile,
						  .selection = graph->selection,
						  .is_diff = graph->is_diff,
						  .title = graph->title } };
	vec_for_each(alert, &graph->alerts)
		vec_push(&parts->alerts, *alert);
	vec_for_each(remark, &graph->remarks)
		vec_push(&parts->remarks, *remark);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		part_of[i] = add_part(overview, &ids, &graph->nodes.at[i]);
	add_edges(parts, graph, part_of);
	graph_connect(parts);
	keymap_free(&ids);
	free(part_of);

	vec_for_each(part, &parts->nodes)
		if (part->selected)
			return 0;
	return fail("no selected function is in the directory %s; start with --overview /",
		    *overview->dir ? overview->dir : "/");
}

void overview_free(struct overview *overview)
{
	graph_free(&overview->graph);
	vec_free(&overview->nr_functions);
}

static u64 main_flow(const edge_list *edges)
{
	return edges->nr ? edges->at[0]->flow : 0;
}

static u64 weight_of(const struct node *part)
{
	return MAX(main_flow(&part->in), main_flow(&part->out));
}

static int heaviest_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(b->selected, a->selected) ?: CMP(weight_of(b), weight_of(a)) ?: node_cmp(a, b);
}

static void choose_parts(struct picture *picture, bool *drawn, u32 budget, u64 least)
{
	const struct graph *graph = picture->graph;
	u32 room[] = { [false] = MAX_OUTSIDE, [true] = MAX_INSIDE };
	index_list ranked = {};

	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (graph->nodes.at[i].selected || weight_of(&graph->nodes.at[i]))
			vec_push(&ranked, i);
	vec_sort_with(&ranked, heaviest_first, graph->nodes.at);
	picture->nr_candidates = ranked.nr;
	vec_for_each(id, &ranked) {
		const struct node *part = &graph->nodes.at[*id];
		bool minor = !room[part->selected] || weight_of(part) < least;

		/* A budget that was raised is for the parts that the default leaves out. */
		if (picture->nodes.nr == budget || (minor && budget <= DEFAULT_NODES))
			continue;
		room[part->selected] -= !minor;
		drawn[*id] = true;
		vec_push(&picture->nodes, *id);
	}
	vec_free(&ranked);
}

static u64 main_drawn_flow(const edge_list *edges, const bool *drawn)
{
	vec_for_each(edge, edges)
		if (drawn[(*edge)->from] && drawn[(*edge)->to])
			return (*edge)->flow;
	return 0;
}

/* Nearly every part calls every other. Each keeps its main ways in, and a heavy way out. */
static bool is_strong(const struct graph *graph, const struct graph_edge *edge, const bool *drawn,
		      u64 least)
{
	u64 most_in = main_drawn_flow(&edge_callee(graph, edge)->in, drawn);

	return (double)edge->flow >= STRONG_SHARE * (double)most_in ||
	       (edge->flow >= 10 * least &&
		edge->flow == main_drawn_flow(&edge_caller(graph, edge)->out, drawn));
}

/* A part outside the directory is there only for its arrows. */
static void drop_strays(struct picture *picture)
{
	u32 kept = 0;

	vec_for_each(id, &picture->nodes) {
		bool stays = picture->graph->nodes.at[*id].selected;

		vec_for_each(drawn_edge, &picture->drawn_edges)
			stays |= drawn_edge->from == *id || drawn_edge->to == *id;
		if (stays)
			picture->nodes.at[kept++] = *id;
	}
	picture->nodes.nr = kept;
}

void overview_picture(struct picture *picture, const struct overview *overview, u32 budget)
{
	const struct graph *graph = &overview->graph;
	bool *drawn = xcalloc(graph->nodes.nr, sizeof(*drawn));
	u64 least = 0;

	vec_for_each(edge, &graph->edges)
		least = MAX(least, (u64)(FAINT_SHARE * (double)edge->flow));
	*picture = (struct picture){ .graph = graph };
	choose_parts(picture, drawn, budget, least);
	vec_for_each(id, &picture->nodes) {
		vec_for_each(edge, &graph->nodes.at[*id].out) {
			if (!drawn[(*edge)->to])
				continue;
			if (budget == ALL_NODES || is_strong(graph, *edge, drawn, least))
				vec_push(&picture->drawn_edges, { *id, (*edge)->to, *edge });
			else
				picture->nr_faint++;
		}
	}
	drop_strays(picture);
	free(drawn);
}
