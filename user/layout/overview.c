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

/* Return for each listed function within the directory its part, and else NONE. */
static u32 *count_functions(struct overview *overview, const struct graph_view *view,
			    const u32 *part_of)
{
	u32 *counts_for = xcalloc(view->graph->nodes.nr, sizeof(*counts_for));

	for (u32 i = 0; i < view->graph->nodes.nr; i++) {
		struct node *part = &overview->graph.nodes.at[part_of[i]];
		bool counts = view->nodes[i].listed && skip_prefix(part->name, overview->dir);

		overview->nr_functions.at[part_of[i]] += counts;
		counts_for[i] = counts ? part_of[i] : NONE;
	}
	return counts_for;
}

/* Return for each of @view's edges the edge between two parts that stands for it, or NONE. */
static u32 *add_edges(struct overview *overview, const struct graph_view *view, const u32 *part_of)
{
	u32 *edge_of = xcalloc(view->graph->edges.nr, sizeof(*edge_of));
	const u32 *nr_functions = overview->nr_functions.at;

	for (u32 i = 0; i < view->graph->edges.nr; i++) {
		const struct graph_edge *edge = &view->graph->edges.at[i];
		u32 from = part_of[edge->from], to = part_of[edge->to];
		struct graph_edge *sum;

		edge_of[i] = NONE;
		if (!view->edges[i].shown || from == to ||
		    !(edge_weight(view, edge) || edge_weight_before(view, edge)) ||
		    !(nr_functions[from] || nr_functions[to]))
			continue;
		sum = graph_add_edge(&overview->graph, from, to);
		edge_of[i] = sum - overview->graph.edges.at;
	}
	return edge_of;
}

static void weigh_parts(struct overview *overview, const struct graph_view *view,
			const u32 *counts_for, const u32 *edge_of)
{
	struct weights *weights = &overview->view.weights;
	u32 nr_nodes = overview->graph.nodes.nr, nr_edges = overview->graph.edges.nr;

	weights_free(weights);
	*weights = (struct weights){
		.metric = view->weights.metric,
		.total = view->weights.total,
		.nodes = graph_view_sum_nodes(view, SIDE_AFTER, counts_for, nr_nodes),
		.nodes_before = graph_view_sum_nodes(view, SIDE_BEFORE, counts_for, nr_nodes),
		.edges = graph_view_sum_edges(view, SIDE_AFTER, edge_of, nr_edges),
		.edges_before = graph_view_sum_edges(view, SIDE_BEFORE, edge_of, nr_edges),
		.ranks = xcalloc(nr_edges, sizeof(*weights->ranks)),
	};
}

/* An edge of calls ranks by the importance of the edges that it stands for. */
static void rank_edges(struct overview *overview, const struct graph_view *view, const u32 *edge_of)
{
	__autofree double *importance = edge_importance_without_helpers(view);
	struct weights *weights = &overview->view.weights;

	for (u32 i = 0; i < view->graph->edges.nr; i++) {
		double value = MAX(importance[i], HELPER_WEIGHT * (double)view->weights.ranks[i]);
		u32 id = edge_of[i];

		if (id == NONE)
			continue;
		weights->ranks[id] =
			metric_is_per_stack(weights->metric) ?
				distance(weights->edges[id], weights->edges_before[id]) :
				(u64)MIN((double)weights->ranks[id] + value + 1, 1e18);
		overview->graph.edges.at[id].traffic = weights->ranks[id];
	}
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
	__autofree u32 *part_of = NULL;
	__autofree u32 *counts_for = NULL;
	__autofree u32 *edge_of = NULL;
	bool any = false;

	*overview = (struct overview){ .dir = normal_dir(dir),
				       .graph = { view->graph->profile, view->graph->metric,
						  view->graph->is_diff } };
	part_of = add_parts(overview, view);
	counts_for = count_functions(overview, view, part_of);
	edge_of = add_edges(overview, view, part_of);
	graph_view_init_blank(parts, &overview->graph, view->weights.metric);
	weigh_parts(overview, view, counts_for, edge_of);
	rank_edges(overview, view, edge_of);
	graph_connect(&overview->graph);

	caption_copy(&parts->caption, &view->caption);
	for (u32 i = 0; i < overview->graph.edges.nr; i++)
		parts->edges[i] = (struct edge_marks){ .passes = true, .shown = true };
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
	return edges->nr ? edge_rank(view, edges->at[0]) : 0;
}

static u64 part_weight(const struct graph_view *view, u32 id)
{
	const struct node *part = &view->graph->nodes.at[id];

	if (metric_is_per_stack(view->weights.metric) && view->nodes[id].selected)
		return distance(node_weight(view, part), node_weight_before(view, part));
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
			return edge_rank(view, *edge);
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

	return (double)edge_rank(view, edge) >= STRONG_SHARE * (double)most_in ||
	       (edge_rank(view, edge) >= 10 * least &&
		edge_rank(view, edge) ==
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
		least = MAX(least, (u64)(FAINT_SHARE * (double)edge_rank(view, edge)));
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
