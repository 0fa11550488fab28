// SPDX-License-Identifier: GPL-2.0-only
#include "graph/importance.h"
#include "graph/view-sums.h"
#include "layout/overview.h"
#include "util/error.h"
#include "util/intern.h"

/* How many parts are drawn by default, inside the directory and outside it. */
#define MAX_INSIDE 20
#define MAX_OUTSIDE 5

/* A part that weighs less than this share of the heaviest edge is left out. */
#define FAINT_SHARE 0.002

/* An edge is drawn if it has this share of the weight of the heaviest one into the same part. */
#define STRONG_SHARE 0.5

/* Calls of helpers count for this little, or every edge would lead to the locks. */
#define HELPER_WEIGHT 0.02

/* Return the length of @file up to @depth directories after offset @from, or as many as it has. */
static size_t dirs_len(const char *file, size_t from, u32 depth)
{
	const char *slash;

	while (depth-- && (slash = strchr(file + from, '/')))
		from = slash + 1 - file;
	return from;
}

/*
 * How many directories name a subsystem: two for "net/ipv4", since "net" is too wide, and one
 * for "mm".
 */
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

/* Find or add the part of each of @view's nodes. The caller frees the array. */
static u32 *add_parts(struct overview *overview, const struct graph_view *view)
{
	u32 *part_of = xcalloc(view->graph->nodes.nr, sizeof(*part_of));
	__cleanup(keymap_free) struct keymap ids = {};

	for (u32 i = 0; i < view->graph->nodes.nr; i++) {
		const char *name = part_name(&view->graph->nodes.at[i], overview->dir);

		part_of[i] = keymap_add(&ids, KEY(KEY_PTR(name)));
		if (part_of[i] == overview->graph.nodes.nr) {
			vec_push(&overview->graph.nodes, { .name = name, .host = NONE });
			vec_push(&overview->nr_functions, 0);
		}
	}
	return part_of;
}

/* Count the selected functions within the directory, and their calls, for their parts. */
static void count_parts(struct overview *overview, const struct graph_view *view,
			const u32 *part_of)
{
	const struct graph *graph = view->graph;
	__autofree u32 *counts_for = xcalloc(graph->nodes.nr, sizeof(*counts_for));
	__autofree u64 *calls = NULL;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		struct node *part = &overview->graph.nodes.at[part_of[i]];
		bool is_inside = view->nodes[i].selected && !view->nodes[i].hidden &&
				 skip_prefix(part->name, overview->dir);

		overview->nr_functions.at[part_of[i]] += is_inside;
		counts_for[i] = is_inside && view->nodes[i].listed ? part_of[i] : NONE;
		if (counts_for[i] != NONE)
			part->calls_before += graph->nodes.at[i].calls_before;
	}
	calls = graph_view_sum_groups(view, counts_for, overview->graph.nodes.nr);
	vec_for_each(part, &overview->graph.nodes)
		part->calls = calls[part - overview->graph.nodes.at];
}

/* Return the weight of each new edge: the importance of the edges that it stands for. */
static u64 *add_edges(struct overview *overview, const struct graph_view *view, const u32 *part_of)
{
	__autofree double *importance = edge_importance_without_helpers(view);
	u64 *weights = xcalloc(view->graph->edges.nr, sizeof(*weights));
	const u32 *nr_functions = overview->nr_functions.at;

	for (u32 i = 0; i < view->graph->edges.nr; i++) {
		const struct graph_edge *edge = &view->graph->edges.at[i];
		u32 from = part_of[edge->from], to = part_of[edge->to];
		double value = MAX(importance[i], HELPER_WEIGHT * (double)view->weights.edges[i]);
		struct graph_edge *sum;
		u64 *weight;

		if (!view->edges[i].shown || from == to || !(edge->calls || edge->calls_before) ||
		    !(nr_functions[from] || nr_functions[to]))
			continue;
		sum = graph_add_edge(&overview->graph, from, to);
		sum->calls += edge->calls;
		sum->calls_before += edge->calls_before;
		weight = &weights[sum - overview->graph.edges.at];
		*weight = (u64)MIN((double)*weight + value + 1, 1e18);
	}
	return weights;
}

static const char *normal_dir(const char *dir)
{
	size_t len;

	dir = streq(dir, ".") ? "" : dir + strspn(dir, "/");
	for (len = strlen(dir); len && dir[len - 1] == '/';)
		len--;
	return len ? internf("%.*s/", (int)len, dir) : "";
}

/* The caller frees @overview, also after a failure. */
int overview_compose(struct overview *overview, const struct graph_view *view, const char *dir)
{
	struct graph_view *parts = &overview->view;
	__autofree u64 *weights = NULL;
	__autofree u32 *part_of = NULL;
	bool any = false;

	*overview = (struct overview){ .dir = normal_dir(dir),
				       .graph = { view->graph->profile, view->graph->metric,
						  view->graph->is_diff } };
	part_of = add_parts(overview, view);
	count_parts(overview, view, part_of);
	weights = add_edges(overview, view, part_of);
	graph_connect(&overview->graph, weights);

	graph_view_init_unmarked(parts, &overview->graph);
	caption_copy(&parts->caption, &view->caption);
	for (u32 i = 0; i < overview->graph.edges.nr; i++) {
		parts->edges[i] = (struct edge_marks){ .passes = true, .shown = true };
		parts->weights.edges[i] = weights[i];
	}
	for (u32 i = 0; i < overview->graph.nodes.nr; i++)
		any |= parts->nodes[i].selected = parts->nodes[i].listed =
			overview->nr_functions.at[i];
	if (any)
		return 0;
	return fail("no selected function is in the directory %s; start with --overview /",
		    *overview->dir ? overview->dir : "/");
}

void overview_free(struct overview *overview)
{
	graph_view_free(&overview->view);
	graph_free(&overview->graph);
	vec_free(&overview->nr_functions);
}

static u64 heaviest_edge(const struct graph_view *view, const edge_list *edges)
{
	return edges->nr ? edge_weight(view, edges->at[0]) : 0;
}

static u64 part_weight(const struct graph_view *view, u32 id)
{
	const struct node *part = &view->graph->nodes.at[id];

	return MAX(heaviest_edge(view, &part->in), heaviest_edge(view, &part->out));
}

static int heaviest_first(const void *left, const void *right, void *context)
{
	const struct graph_view *view = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;
	int order = CMP(view->nodes[b].selected, view->nodes[a].selected);

	order = order ?: CMP(part_weight(view, b), part_weight(view, a));
	return order ?: node_cmp(&view->graph->nodes.at[a], &view->graph->nodes.at[b]);
}

static void choose_parts(struct picture *picture, bool *drawn, u32 budget, u64 least)
{
	const struct graph_view *view = picture->view;
	u32 room[] = { [false] = MAX_OUTSIDE, [true] = MAX_INSIDE };
	index_list ranked = {};

	for (u32 i = 0; i < view->graph->nodes.nr; i++)
		if (view->nodes[i].selected || part_weight(view, i))
			vec_push(&ranked, i);
	vec_sort_with(&ranked, heaviest_first, (void *)view);
	picture->nr_candidates = ranked.nr;
	vec_for_each(id, &ranked) {
		bool is_inside = view->nodes[*id].selected;
		bool minor = !room[is_inside] || part_weight(view, *id) < least;

		/* A --nodes above the default asks for the minor parts too. */
		if (picture->nodes.nr == budget || (minor && budget <= DEFAULT_NODES))
			continue;
		room[is_inside] -= !minor;
		drawn[*id] = true;
		vec_push(&picture->nodes, *id);
	}
	vec_free(&ranked);
}

static u64 heaviest_drawn_edge(const struct graph_view *view, const edge_list *edges,
			       const bool *drawn)
{
	vec_for_each(edge, edges)
		if (drawn[(*edge)->from] && drawn[(*edge)->to])
			return edge_weight(view, *edge);
	return 0;
}

/*
 * Nearly every part calls every other. Draw only the heavy edges into each, and its heaviest
 * edge out.
 */
static bool is_strong(const struct graph_view *view, const struct graph_edge *edge,
		      const bool *drawn, u64 least)
{
	u64 most_in = heaviest_drawn_edge(view, &edge_callee(view->graph, edge)->in, drawn);

	return (double)edge_weight(view, edge) >= STRONG_SHARE * (double)most_in ||
	       (edge_weight(view, edge) >= 10 * least &&
		edge_weight(view, edge) ==
			heaviest_drawn_edge(view, &edge_caller(view->graph, edge)->out, drawn));
}

/* Drop the parts outside the directory that have no edge left. */
static void drop_isolated(struct picture *picture)
{
	u32 kept = 0;

	vec_for_each(id, &picture->nodes) {
		bool stays = picture->view->nodes[*id].selected;

		vec_for_each(edge, &picture->edges)
			stays |= edge->from == *id || edge->to == *id;
		if (stays)
			picture->nodes.at[kept++] = *id;
	}
	picture->nodes.nr = kept;
}

void overview_picture(struct picture *picture, const struct overview *overview, u32 budget)
{
	const struct graph_view *view = &overview->view;
	const struct graph *graph = view->graph;
	bool *drawn = xcalloc(graph->nodes.nr, sizeof(*drawn));
	u64 least = 0;

	vec_for_each(edge, &graph->edges)
		least = MAX(least, (u64)(FAINT_SHARE * (double)edge_weight(view, edge)));
	*picture = (struct picture){ .view = view };
	choose_parts(picture, drawn, budget, least);
	vec_for_each(id, &picture->nodes) {
		vec_for_each(edge, &graph->nodes.at[*id].out) {
			if (!drawn[(*edge)->to])
				continue;
			if (budget == ALL_NODES || is_strong(view, *edge, drawn, least))
				vec_push(&picture->edges, drawn_edge_of(view, *edge));
			else
				picture->nr_faint++;
		}
	}
	drop_isolated(picture);
	free(drawn);
}
