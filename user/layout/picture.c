// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the nodes to draw, and joins them across the nodes that are left out. */
#include <math.h>

#include "graph/importance.h"
#include "layout/picture.h"
#include "layout/residual-edges.h"

/*
 * A pruned picture leaves out an edge that weighs less than this share of its callee's heaviest,
 * unless it weighs enough to earn a function a place.
 */
#define FAINT_SHARE 0.2

/* By time, a function must have this share of the heaviest one's, divided by the number of nodes. */
#define BRIEF_SHARE 0.1

/* How much a neighbour outside the selection matters, as a caller and as a callee. */
#define OUTSIDE_CALLER_WEIGHT 0.5
#define OUTSIDE_CALLEE_WEIGHT 0.1

struct node_rank {
	double importance;
	bool candidate;
	bool drawn;
	u32 visited; /* the number of the last search that visited the node */
};

struct picture_composer {
	struct picture *picture;
	const struct graph_view *view;
	const struct graph *graph;
	struct node_rank *nodes;
	bool *folded;
	double *importance;
	bool pruned;
	double bar; /* the least importance of a drawn function that has a count */
	u32 search;
	struct keymap edge_ids;
};

static double importance_of(const struct picture_composer *c, const struct graph_edge *edge)
{
	return c->importance[edge - c->graph->edges.at];
}

static void mark_candidates(struct picture_composer *c)
{
	vec_for_each(edge, &c->graph->edges)
		if (edge_marks(c->view, edge)->shown)
			c->nodes[edge->from].candidate = c->nodes[edge->to].candidate = true;
	for (u32 i = 0; i < c->graph->nodes.nr; i++)
		c->nodes[i].candidate |= c->view->nodes[i].listed;
}

/* Visit the nodes that @from reaches through hidden nodes only. */
static void cross_hidden(struct picture_composer *c, u32 from,
			 void (*visit)(struct picture_composer *, u32, u32))
{
	index_list todo = {};

	c->search++;
	vec_for_each(edge, &c->graph->nodes.at[from].out)
		if (edge_marks(c->view, *edge)->passes && c->view->nodes[(*edge)->to].hidden)
			vec_push(&todo, (*edge)->to);
	while (todo.nr) {
		u32 id = todo.at[--todo.nr];
		const struct node *node = &c->graph->nodes.at[id];

		if (c->nodes[id].visited == c->search)
			continue;
		c->nodes[id].visited = c->search;
		if (!node_marks(c->view, node)->hidden) {
			if (id != from && graph_view_wants_pair(c->view, from, id))
				visit(c, from, id);
			continue;
		}
		vec_for_each(edge, &node->out)
			if (edge_marks(c->view, *edge)->passes)
				vec_push(&todo, (*edge)->to);
	}
	vec_free(&todo);
}

static void mark_residual_edge_ends(struct picture_composer *c, u32 from, u32 to)
{
	c->nodes[from].candidate = c->nodes[to].candidate = true;
}

static int most_callers_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(b->in.nr, a->in.nr) ?: node_cmp(a, b);
}

static void fold_helpers(struct picture_composer *c)
{
	const struct graph *graph = c->graph;
	index_list *list = &c->picture->folded;
	u32 selected = 0, selected_helpers = 0;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		c->folded[i] = is_helper(&graph->nodes.at[i]);
		selected += c->view->nodes[i].selected;
		selected_helpers += c->view->nodes[i].selected && c->folded[i];
	}
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		/* If half of the selection is helpers, the user wants to see them. */
		if (c->view->nodes[i].is_origin ||
		    (c->view->nodes[i].selected && 2 * selected_helpers >= selected))
			c->folded[i] = false;
		if (c->folded[i] && c->nodes[i].candidate)
			vec_push(list, i);
	}
	vec_sort_with(list, most_callers_first, graph->nodes.at);
}

static double importance_of_selected(const struct picture_composer *c, const struct node *node)
{
	const struct graph_view *view = c->view;
	double most = 0, all = 0, own = 0;

	if (metric_is_per_stack(view->weights.metric))
		return (double)distance(node_weight(view, node), node_weight_before(view, node));
	vec_for_each(edge, &node->in) {
		most = MAX(most, importance_of(c, *edge));
		all += importance_of(c, *edge);
		own += MIN(importance_of(c, *edge), (double)edge_rank(view, *edge));
	}
	/*
	 * A node with many equal callers lies on no main path, and would mostly add crossing
	 * edges. Its own calls count in any case.
	 */
	return all > 0 ? MAX(most * most / all, own) : 0;
}

static double node_importance(const struct picture_composer *c, const struct node *node)
{
	bool selected = node_marks(c->view, node)->selected;
	double in = 0, all = 0, out = 0;

	if (selected && node->in.nr)
		return importance_of_selected(c, node);
	vec_for_each(edge, &node->out)
		if (edge_marks(c->view, *edge)->passes && !c->folded[(*edge)->to])
			out += importance_of(c, *edge);
	if (selected)
		return out;
	vec_for_each(edge, &node->in) {
		if (edge_marks(c->view, *edge)->passes) {
			in = MAX(in, importance_of(c, *edge));
			all += importance_of(c, *edge);
		}
	}
	return MAX(all > 0 ? in * in / all * OUTSIDE_CALLEE_WEIGHT : 0,
		   out * OUTSIDE_CALLER_WEIGHT);
}

static int most_important_first(const void *left, const void *right, void *composer)
{
	const struct picture_composer *c = composer;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(c->nodes[b].importance, c->nodes[a].importance) ?:
		       node_cmp(&c->graph->nodes.at[a], &c->graph->nodes.at[b]);
}

/* Return the heaviest edge into a node from one that this search has not visited, or NULL. */
static const struct graph_edge *main_caller(const struct picture_composer *c, u32 id)
{
	const struct graph_edge *best = NULL;

	vec_for_each(edge, &c->graph->nodes.at[id].in)
		if (edge_marks(c->view, *edge)->passes && !c->folded[(*edge)->from] &&
		    c->nodes[(*edge)->from].visited != c->search &&
		    (!best || edge_rank(c->view, *edge) > edge_rank(c->view, best)))
			best = *edge;
	return best;
}

/* Follow the heaviest callers up to a drawn node, or else to the last one that could be drawn. */
static u32 main_ancestor(struct picture_composer *c, u32 id)
{
	const struct graph_edge *edge;
	u32 last = NONE;

	c->nodes[id].visited = ++c->search;
	while ((edge = main_caller(c, id))) {
		id = edge->from;
		c->nodes[id].visited = c->search;
		if (c->nodes[id].candidate)
			last = id;
		if (c->nodes[id].drawn ||
		    !(c->view->nodes[id].selected || c->view->nodes[id].hidden))
			break;
	}
	return last;
}

static void draw(struct picture_composer *c, u32 id, u32 budget)
{
	if (id == NONE || c->nodes[id].drawn || c->picture->nodes.nr == budget)
		return;
	c->nodes[id].drawn = true;
	if (c->view->nodes[id].listed)
		c->bar = MIN(c->bar, c->nodes[id].importance);
	vec_push(&c->picture->nodes, id);
}

static bool has_drawn_caller(const struct picture_composer *c, u32 id)
{
	vec_for_each(edge, &c->graph->nodes.at[id].in)
		if (edge_marks(c->view, *edge)->passes && c->nodes[(*edge)->from].drawn)
			return true;
	return false;
}

static u32 count_selected(const struct picture_composer *c, const index_list *ids)
{
	u32 nr = 0;

	vec_for_each(id, ids)
		nr += c->view->nodes[*id].selected;
	return nr;
}

/* A few waits mostly dwarf the rest, and single samples would then fill the picture. */
static bool is_too_brief(const struct picture_composer *c, u32 id, double most, u32 budget)
{
	return c->pruned && graph_view_is_timed(c->view) &&
	       c->nodes[id].importance * budget < BRIEF_SHARE * most;
}

static void choose_nodes(struct picture_composer *c, u32 budget)
{
	index_list ranked = {};

	for (u32 i = 0; i < c->graph->nodes.nr; i++) {
		if (!c->nodes[i].candidate || c->folded[i])
			continue;
		c->nodes[i].importance = node_importance(c, &c->graph->nodes.at[i]);
		vec_push(&ranked, i);
	}
	vec_sort_with(&ranked, most_important_first, c);

	vec_for_each(id, &ranked)
		if (c->view->nodes[*id].is_origin && c->picture->nodes.nr < budget / 2)
			draw(c, *id, budget);
	/* If only a few functions are selected, draw them all, whatever they weigh. */
	if (count_selected(c, &ranked) <= budget / 2)
		vec_for_each(id, &ranked)
			if (c->view->nodes[*id].selected)
				draw(c, *id, budget);

	vec_for_each(id, &ranked) {
		bool selected = c->view->nodes[*id].selected;

		if (c->picture->nodes.nr == budget ||
		    is_too_brief(c, *id, c->nodes[ranked.at[0]].importance, budget))
			break;
		draw(c, *id, budget);
		/* Draw the entry point that leads to the node. By samples or time, it ranks by itself. */
		if (c->pruned && selected && !has_drawn_caller(c, *id) &&
		    !metric_is_per_stack(c->view->weights.metric))
			draw(c, main_ancestor(c, *id), budget);
	}
	vec_free(&ranked);
}

static void add_drawn_edge(struct picture_composer *c, struct drawn_edge drawn)
{
	/*
	 * Two nodes can have a call, a hand-off and a counted residual edge between them. A
	 * residual edge without a count says no more than a call, so it shares that type.
	 */
	u32 type = drawn_edge_only_hands_off(&drawn) ? 1 : 2 * (!drawn.edge && drawn.weight);

	if (c->nodes[drawn.from].drawn && c->nodes[drawn.to].drawn &&
	    keymap_add(&c->edge_ids, KEY(drawn.from, drawn.to, type)) == c->picture->edges.nr)
		vec_push(&c->picture->edges, drawn);
}

static void add_residual_edge(struct picture_composer *c, u32 from, u32 to)
{
	add_drawn_edge(c, (struct drawn_edge){ from, to });
}

/* @most is the weight of the heaviest edge into the same node. */
static bool is_faint_weight(const struct picture_composer *c, u64 weight, u64 most)
{
	return (double)weight < MIN(FAINT_SHARE * (double)most, c->bar);
}

static bool is_faint(const struct picture_composer *c, const struct graph_edge *edge)
{
	u64 most_in = 0;

	vec_for_each(other, &edge_callee(c->graph, edge)->in)
		if (edge_marks(c->view, *other)->shown && c->nodes[(*other)->from].drawn &&
		    !edge_only_hands_off(*other))
			most_in = MAX(most_in, edge_rank(c->view, *other));
	return is_faint_weight(c, edge_rank(c->view, edge), most_in);
}

static void add_edges(struct picture_composer *c, u32 id)
{
	vec_for_each(edge, &c->graph->nodes.at[id].out) {
		if (!edge_marks(c->view, *edge)->shown || !c->nodes[(*edge)->to].drawn ||
		    edge_only_hands_off(*edge))
			continue;
		if (c->pruned && is_faint(c, *edge))
			c->picture->nr_faint++;
		else
			add_drawn_edge(c, drawn_edge_of(c->view, *edge));
	}
}

static bool wants_residual_edge(const struct picture_composer *c,
				const struct residual_edge *residual, const u64 *most)
{
	const struct node *to = &c->graph->nodes.at[residual->to];

	if (!graph_view_wants_pair(c->view, residual->from, residual->to) ||
	    c->view->selection->indirect || residual->count < c->view->selection->min_calls)
		return false;
	if (!c->pruned)
		return residual->is_handoff || residual->over_hidden;
	/* A rare hand-off would look like the usual way in which its function comes to run. */
	if (residual->is_handoff)
		return (double)residual->count >=
		       FAINT_SHARE * (double)MAX(most[residual->to], to->calls / 10);
	return (node_marks(c->view, to)->selected || residual->over_hidden) &&
	       !is_faint_weight(c, residual->weight, most[residual->to]);
}

/* Chains know which ways were taken, and how often. */
static void add_residuals(struct picture_composer *c, const residual_edge_list *residuals,
			  bool handoffs)
{
	__autofree u64 *most = xcalloc(c->graph->nodes.nr, sizeof(*most));

	vec_for_each(drawn, &c->picture->edges)
		if (!handoffs)
			most[drawn->to] = MAX(most[drawn->to], drawn->weight);
	vec_for_each(residual, residuals)
		if (residual->is_handoff == handoffs)
			most[residual->to] = MAX(most[residual->to],
						 handoffs ? residual->count : residual->weight);

	vec_for_each(residual, residuals) {
		struct drawn_edge drawn = { residual->from, residual->to };

		if (residual->is_handoff != handoffs || !wants_residual_edge(c, residual, most) ||
		    (handoffs && !c->graph->nodes.at[residual->to].in.nr))
			continue;
		drawn.weight = residual->weight;
		drawn.handoffs = handoffs ? residual->count : 0;
		drawn.rank = graph_view_is_reweighed(c->view) ? 0 : drawn.handoffs;
		add_drawn_edge(c, drawn);
	}
}

/* Chains say which paths through the undrawn nodes were taken, and how often. */
static void add_true_residual_edges(struct picture_composer *c)
{
	__autofree bool *drawn = xcalloc(c->graph->nodes.nr, sizeof(*drawn));
	__autofree residual_edge_list residuals = {};

	vec_for_each(id, &c->picture->nodes)
		drawn[*id] = true;
	residuals = find_residual_edges(c->view, drawn, c->folded);
	add_residuals(c, &residuals, false);
	add_residuals(c, &residuals, true);
}

/* Without chains, only the possible paths through the undrawn nodes are known. */
static void add_likely_residual_edges(struct picture_composer *c)
{
	vec_for_each(id, &c->picture->nodes)
		cross_hidden(c, *id, add_residual_edge);
	if (!c->pruned)
		return;

	vec_for_each(id, &c->picture->nodes) {
		u32 from = c->view->nodes[*id].selected ? main_ancestor(c, *id) : NONE;

		if (from != NONE)
			add_residual_edge(c, from, *id);
	}
}

/* Drop the nodes that have neither an edge nor a count to show. */
static void drop_isolated(struct picture_composer *c)
{
	index_list *nodes = &c->picture->nodes;
	u32 kept = 0;

	c->search++;
	vec_for_each(drawn, &c->picture->edges)
		c->nodes[drawn->from].visited = c->nodes[drawn->to].visited = c->search;
	vec_for_each(id, nodes)
		if (c->nodes[*id].visited == c->search || c->view->nodes[*id].listed ||
		    nodes->nr == 1)
			nodes->at[kept++] = *id;
	nodes->nr = kept;
}

/* @budget is a number of nodes. A view that fits into it is drawn whole. */
void picture_compose(struct picture *picture, const struct graph_view *view, u32 budget)
{
	const struct graph *graph = view->graph;
	struct picture_composer c = {
		.picture = picture,
		.view = view,
		.graph = graph,
		.nodes = xcalloc(graph->nodes.nr, sizeof(*c.nodes)),
		.folded = xcalloc(graph->nodes.nr, sizeof(*c.folded)),
		.bar = INFINITY,
	};

	*picture = (struct picture){ .view = view };
	mark_candidates(&c);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (!view->nodes[i].hidden)
			cross_hidden(&c, i, mark_residual_edge_ends);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		picture->nr_candidates += c.nodes[i].candidate;

	c.pruned = picture->nr_candidates > budget;
	/* A lock that everything calls explains nothing by its calls, but much by its time. */
	if (c.pruned && !metric_is_per_stack(view->weights.metric))
		fold_helpers(&c);
	c.importance = edge_importance(view, c.folded);
	choose_nodes(&c, budget);
	vec_for_each(id, &picture->nodes)
		add_edges(&c, *id);
	if (graph->path_nodes.nr)
		add_true_residual_edges(&c);
	else
		add_likely_residual_edges(&c);
	drop_isolated(&c);

	keymap_free(&c.edge_ids);
	free(c.importance);
	free(c.folded);
	free(c.nodes);
}

void picture_free(struct picture *picture)
{
	vec_free(&picture->nodes);
	vec_free(&picture->edges);

	vec_free(&picture->folded);
}
