// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the nodes to draw, and bridges the gaps that the others leave. */
#include "graph/importance.h"
#include "layout/picture.h"
#include "layout/residual-edges.h"

/* In a pruned picture, a link with less than this share of its callee's busiest is left out. */
#define FAINT_SHARE 0.2

/* How much less a neighbour outside the selection matters. */
#define OUTSIDE_CALLER_WEIGHT 0.5
#define OUTSIDE_CALLEE_WEIGHT 0.1

struct standing {
	double weight;
	bool candidate;
	bool drawn;
	u32 visited; /* by the search with this number */
};

struct composer {
	struct picture *picture;
	const struct graph *graph;
	struct standing *nodes;
	bool *folded;
	double *edge_weight;
	bool pruned;
	u32 search;
	struct keymap drawn_edges;
};

static double weight_of(const struct composer *c, const struct graph_edge *edge)
{
	return c->edge_weight[edge - c->graph->edges.at];
}

static void mark_candidates(struct composer *c)
{
	vec_for_each(edge, &c->graph->edges)
		if (edge->shown)
			c->nodes[edge->from].candidate = c->nodes[edge->to].candidate = true;
	for (u32 i = 0; i < c->graph->nodes.nr; i++)
		c->nodes[i].candidate |= c->graph->nodes.at[i].listed;
}

/* Visit the nodes that @from reaches by way of hidden ones only. */
static void cross_hidden(struct composer *c, u32 from, void (*visit)(struct composer *, u32, u32))
{
	index_list todo = {};

	c->search++;
	vec_for_each(edge, &c->graph->nodes.at[from].out)
		if ((*edge)->passes && edge_callee(c->graph, *edge)->hidden)
			vec_push(&todo, (*edge)->to);
	while (todo.nr) {
		u32 id = todo.at[--todo.nr];
		const struct node *node = &c->graph->nodes.at[id];

		if (c->nodes[id].visited == c->search)
			continue;
		c->nodes[id].visited = c->search;
		if (!node->hidden) {
			if (id != from && graph_wants_pair(c->graph, from, id))
				visit(c, from, id);
			continue;
		}
		vec_for_each(edge, &node->out)
			if ((*edge)->passes)
				vec_push(&todo, (*edge)->to);
	}
	vec_free(&todo);
}

static void mark_residual_edge_ends(struct composer *c, u32 from, u32 to)
{
	c->nodes[from].candidate = c->nodes[to].candidate = true;
}

static int most_callers_first(const void *left, const void *right, void *nodes)
{
	const struct node *a = (struct node *)nodes + *(const u32 *)left;
	const struct node *b = (struct node *)nodes + *(const u32 *)right;

	return CMP(b->in.nr, a->in.nr) ?: node_cmp(a, b);
}

static void fold_helpers(struct composer *c)
{
	const struct graph *graph = c->graph;
	index_list *list = &c->picture->folded;
	u32 selected = 0, selected_helpers = 0;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		c->folded[i] = is_helper(&graph->nodes.at[i]);
		selected += graph->nodes.at[i].selected;
		selected_helpers += graph->nodes.at[i].selected && c->folded[i];
	}
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		/* Somebody who selects the locks wants to see them. */
		if (graph->nodes.at[i].is_origin ||
		    (graph->nodes.at[i].selected && 2 * selected_helpers >= selected))
			c->folded[i] = false;
		if (c->folded[i] && c->nodes[i].candidate)
			vec_push(list, i);
	}
	vec_sort_with(list, most_callers_first, graph->nodes.at);
}

static double weigh_node(const struct composer *c, const struct node *node)
{
	double in = 0, all = 0, out = 0;

	vec_for_each(edge, &node->in) {
		if (node->selected || (*edge)->passes) {
			in = MAX(in, weight_of(c, *edge));
			all += weight_of(c, *edge);
		}
	}
	/* A node with many equal callers is on nobody's path, and brings mostly crossings. */
	if (all > 0)
		in *= in / all;
	vec_for_each(edge, &node->out)
		if ((*edge)->passes && !c->folded[(*edge)->to])
			out += weight_of(c, *edge);
	if (node->selected)
		return node->in.nr ? in : out;
	return MAX(in * OUTSIDE_CALLEE_WEIGHT, out * OUTSIDE_CALLER_WEIGHT);
}

static int heaviest_first(const void *left, const void *right, void *composer)
{
	const struct composer *c = composer;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return CMP(c->nodes[b].weight, c->nodes[a].weight) ?:
		       node_cmp(&c->graph->nodes.at[a], &c->graph->nodes.at[b]);
}

/* The link that brings most calls to a node from one not yet on this search, or NULL. */
static const struct graph_edge *main_caller(const struct composer *c, u32 id)
{
	const struct graph_edge *best = NULL;

	/* They are in the order of their counts. */
	vec_for_each(edge, &c->graph->nodes.at[id].in)
		if (!best && (*edge)->passes && !c->folded[(*edge)->from] &&
		    c->nodes[(*edge)->from].visited != c->search)
			best = *edge;
	return best;
}

/* Follow the main callers up to a drawn node, or else to the last one that could be drawn. */
static u32 main_ancestor(struct composer *c, u32 id)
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
		    !(c->graph->nodes.at[id].selected || c->graph->nodes.at[id].hidden))
			break;
	}
	return last;
}

static void draw(struct composer *c, u32 id, u32 budget)
{
	if (id == NONE || c->nodes[id].drawn || c->picture->nodes.nr == budget)
		return;
	c->nodes[id].drawn = true;
	vec_push(&c->picture->nodes, id);
}

static bool has_drawn_caller(const struct composer *c, u32 id)
{
	vec_for_each(edge, &c->graph->nodes.at[id].in)
		if ((*edge)->passes && c->nodes[(*edge)->from].drawn)
			return true;
	return false;
}

static u32 count_selected(const struct composer *c, const index_list *ids)
{
	u32 nr = 0;

	vec_for_each(id, ids)
		nr += c->graph->nodes.at[*id].selected;
	return nr;
}

static void choose_nodes(struct composer *c, u32 budget)
{
	index_list ranked = {};

	for (u32 i = 0; i < c->graph->nodes.nr; i++) {
		if (!c->nodes[i].candidate || c->folded[i])
			continue;
		c->nodes[i].weight = weigh_node(c, &c->graph->nodes.at[i]);
		vec_push(&ranked, i);
	}
	vec_sort_with(&ranked, heaviest_first, c);

	vec_for_each(id, &ranked)
		if (c->graph->nodes.at[*id].is_origin && c->picture->nodes.nr < budget / 2)
			draw(c, *id, budget);
	/* A few selected functions are what the user came for, whatever they weigh. */
	if (count_selected(c, &ranked) <= budget / 2)
		vec_for_each(id, &ranked)
			if (c->graph->nodes.at[*id].selected)
				draw(c, *id, budget);

	vec_for_each(id, &ranked) {
		bool selected = c->graph->nodes.at[*id].selected;

		if (c->picture->nodes.nr == budget)
			break;
		draw(c, *id, budget);
		/* Each node comes with the entry point that leads to it. */
		if (c->pruned && selected && !has_drawn_caller(c, *id))
			draw(c, main_ancestor(c, *id), budget);
	}
	vec_free(&ranked);
}

static void add_drawn_edge(struct composer *c, struct drawn_edge drawn_edge)
{
	/* A bridge without a count adds nothing to a link between the same two. */
	u32 type = drawn_edge.edge ? edge_only_hands_off(drawn_edge.edge) : 2 * !!drawn_edge.calls;

	if (c->nodes[drawn_edge.from].drawn && c->nodes[drawn_edge.to].drawn &&
	    keymap_add(&c->drawn_edges, KEY(drawn_edge.from, drawn_edge.to, type)) ==
		    c->picture->drawn_edges.nr)
		vec_push(&c->picture->drawn_edges, drawn_edge);
}

static void add_residual_edge(struct composer *c, u32 from, u32 to)
{
	add_drawn_edge(c, (struct drawn_edge){ from, to });
}

static bool is_faint(const struct composer *c, const struct graph_edge *edge)
{
	u64 most_in = 0;

	vec_for_each(other, &edge_callee(c->graph, edge)->in)
		if ((*other)->shown && c->nodes[(*other)->from].drawn &&
		    !edge_only_hands_off(*other))
			most_in = MAX(most_in, (*other)->flow);
	return (double)edge->flow < FAINT_SHARE * (double)most_in;
}

static void add_edges(struct composer *c, u32 id)
{
	vec_for_each(edge, &c->graph->nodes.at[id].out) {
		if (!(*edge)->shown || !c->nodes[(*edge)->to].drawn || edge_only_hands_off(*edge))
			continue;
		if (c->pruned && is_faint(c, *edge))
			c->picture->nr_faint++;
		else
			add_drawn_edge(c, (struct drawn_edge){ id, (*edge)->to, *edge });
	}
}

static bool wants_residual_edge(const struct composer *c, const struct residual_edge *residual_edge,
				const u64 *most)
{
	const struct node *to = &c->graph->nodes.at[residual_edge->to];

	if (!graph_wants_pair(c->graph, residual_edge->from, residual_edge->to) ||
	    c->graph->indirect || residual_edge->count < c->graph->min_calls)
		return false;
	if (!c->pruned)
		return residual_edge->is_handoff || residual_edge->over_hidden;
	/* A rare hand-off would pass for the way in which its function usually comes to run. */
	if (residual_edge->is_handoff)
		return (double)residual_edge->count >=
		       FAINT_SHARE * (double)MAX(most[residual_edge->to], to->calls / 10);
	return (to->selected || residual_edge->over_hidden) &&
	       (double)residual_edge->count >= FAINT_SHARE * (double)most[residual_edge->to];
}

static void add_handoffs(struct composer *c)
{
	vec_for_each(edge, &c->picture->handoffs)
		if (edge_callee(c->graph, edge)->in.nr)
			add_drawn_edge(c, (struct drawn_edge){ edge->from, edge->to, edge });
}

/* Chains know which ways were taken, and how often. */
static void add_true_residual_edges(struct composer *c)
{
	u32 nr = c->graph->nodes.nr;
	u64 *most_calls = xcalloc(nr, sizeof(u64)), *most_handoffs = xcalloc(nr, sizeof(u64));
	bool *drawn = xcalloc(nr, sizeof(*drawn));
	residual_edge_list residual_edges;

	vec_for_each(id, &c->picture->nodes)
		drawn[*id] = true;
	residual_edges = find_residual_edges(c->graph, drawn, c->folded);
	vec_for_each(drawn_edge, &c->picture->drawn_edges)
		most_calls[drawn_edge->to] =
			MAX(most_calls[drawn_edge->to], drawn_edge->edge->calls);
	vec_for_each(residual_edge, &residual_edges) {
		u64 *most = &(residual_edge->is_handoff ? most_handoffs :
							  most_calls)[residual_edge->to];

		*most = MAX(*most, residual_edge->count);
	}
	vec_for_each(residual_edge, &residual_edges) {
		if (!wants_residual_edge(c, residual_edge,
					 residual_edge->is_handoff ? most_handoffs : most_calls))
			continue;
		if (residual_edge->is_handoff)
			vec_push(&c->picture->handoffs,
				 { residual_edge->from, residual_edge->to,
				   .handoffs = residual_edge->count, .flow = residual_edge->count,
				   .kinds = EDGE_HANDOFF });
		else
			add_drawn_edge(c,
				       (struct drawn_edge){ residual_edge->from, residual_edge->to,
							    NULL, residual_edge->count });
	}
	add_handoffs(c);
	vec_free(&residual_edges);
	free(drawn);
	free(most_handoffs);
	free(most_calls);
}

/* Pairs know only which ways there are. */
static void add_likely_residual_edges(struct composer *c)
{
	vec_for_each(id, &c->picture->nodes)
		cross_hidden(c, *id, add_residual_edge);
	if (!c->pruned)
		return;

	vec_for_each(id, &c->picture->nodes) {
		u32 from = c->graph->nodes.at[*id].selected ? main_ancestor(c, *id) : NONE;

		if (from != NONE)
			add_residual_edge(c, from, *id);
	}
}

/* A node is there for its arrows or its count. With neither it only puzzles. */
static void drop_strays(struct composer *c)
{
	index_list *nodes = &c->picture->nodes;
	u32 kept = 0;

	c->search++;
	vec_for_each(drawn_edge, &c->picture->drawn_edges)
		c->nodes[drawn_edge->from].visited = c->nodes[drawn_edge->to].visited = c->search;
	vec_for_each(id, nodes)
		if (c->nodes[*id].visited == c->search || c->graph->nodes.at[*id].listed ||
		    nodes->nr == 1)
			nodes->at[kept++] = *id;
	nodes->nr = kept;
}

/* @graph has been through select_apply(). Whatever fits into @budget is drawn whole. */
void picture_compose(struct picture *picture, const struct graph *graph, u32 budget)
{
	struct composer c = {
		.picture = picture,
		.graph = graph,
		.nodes = xcalloc(graph->nodes.nr, sizeof(*c.nodes)),
		.folded = xcalloc(graph->nodes.nr, sizeof(*c.folded)),
	};

	*picture = (struct picture){ .graph = graph };
	mark_candidates(&c);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		if (!graph->nodes.at[i].hidden)
			cross_hidden(&c, i, mark_residual_edge_ends);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		picture->nr_candidates += c.nodes[i].candidate;

	c.pruned = picture->nr_candidates > budget;
	if (c.pruned)
		fold_helpers(&c);
	c.edge_weight = weigh_edges(graph, c.folded);
	choose_nodes(&c, budget);
	vec_for_each(id, &picture->nodes)
		add_edges(&c, *id);
	if (graph->path_nodes.nr)
		add_true_residual_edges(&c);
	else
		add_likely_residual_edges(&c);
	drop_strays(&c);

	keymap_free(&c.drawn_edges);
	free(c.edge_weight);
	free(c.folded);
	free(c.nodes);
}

void picture_free(struct picture *picture)
{
	vec_free(&picture->nodes);
	vec_free(&picture->drawn_edges);
	vec_free(&picture->handoffs);
	vec_free(&picture->folded);
}
