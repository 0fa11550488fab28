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
	double *link_weight;
	bool pruned;
	u32 search;
	struct keymap arrows;
};

static double weight_of(const struct composer *c, const struct link *link)
{
	return c->link_weight[link - c->graph->links.at];
}

static void mark_candidates(struct composer *c)
{
	vec_for_each(link, &c->graph->links)
		if (link->shown)
			c->nodes[link->from].candidate = c->nodes[link->to].candidate = true;
	for (u32 i = 0; i < c->graph->nodes.nr; i++)
		c->nodes[i].candidate |= c->graph->nodes.at[i].listed;
}

/* Visit the nodes that @from reaches by way of hidden ones only. */
static void cross_hidden(struct composer *c, u32 from, void (*visit)(struct composer *, u32, u32))
{
	index_list todo = {};

	c->search++;
	vec_for_each(link, &c->graph->nodes.at[from].out)
		if ((*link)->passes && link_to(c->graph, *link)->hidden)
			vec_push(&todo, (*link)->to);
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
		vec_for_each(link, &node->out)
			if ((*link)->passes)
				vec_push(&todo, (*link)->to);
	}
	vec_free(&todo);
}

static void mark_bridge_ends(struct composer *c, u32 from, u32 to)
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

	vec_for_each(link, &node->in) {
		if (node->selected || (*link)->passes) {
			in = MAX(in, weight_of(c, *link));
			all += weight_of(c, *link);
		}
	}
	/* A node with many equal callers is on nobody's path, and brings mostly crossings. */
	if (all > 0)
		in *= in / all;
	vec_for_each(link, &node->out)
		if ((*link)->passes && !c->folded[(*link)->to])
			out += weight_of(c, *link);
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
static const struct link *main_caller(const struct composer *c, u32 id)
{
	const struct link *best = NULL;

	/* They are in the order of their counts. */
	vec_for_each(link, &c->graph->nodes.at[id].in)
		if (!best && (*link)->passes && !c->folded[(*link)->from] &&
		    c->nodes[(*link)->from].visited != c->search)
			best = *link;
	return best;
}

/* Follow the main callers up to a drawn node, or else to the last one that could be drawn. */
static u32 main_ancestor(struct composer *c, u32 id)
{
	const struct link *link;
	u32 last = NONE;

	c->nodes[id].visited = ++c->search;
	while ((link = main_caller(c, id))) {
		id = link->from;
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
	vec_for_each(link, &c->graph->nodes.at[id].in)
		if ((*link)->passes && c->nodes[(*link)->from].drawn)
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

static void add_arrow(struct composer *c, struct arrow arrow)
{
	/* A bridge without a count adds nothing to a link between the same two. */
	u32 type = arrow.link ? link_only_hands_off(arrow.link) : 2 * !!arrow.calls;

	if (c->nodes[arrow.from].drawn && c->nodes[arrow.to].drawn &&
	    keymap_add(&c->arrows, KEY(arrow.from, arrow.to, type)) == c->picture->arrows.nr)
		vec_push(&c->picture->arrows, arrow);
}

static void add_bridge(struct composer *c, u32 from, u32 to)
{
	add_arrow(c, (struct arrow){ from, to });
}

static bool is_faint(const struct composer *c, const struct link *link)
{
	u64 most_in = 0;

	vec_for_each(other, &link_to(c->graph, link)->in)
		if ((*other)->shown && c->nodes[(*other)->from].drawn &&
		    !link_only_hands_off(*other))
			most_in = MAX(most_in, (*other)->flow);
	return (double)link->flow < FAINT_SHARE * (double)most_in;
}

static void add_links(struct composer *c, u32 id)
{
	vec_for_each(link, &c->graph->nodes.at[id].out) {
		if (!(*link)->shown || !c->nodes[(*link)->to].drawn || link_only_hands_off(*link))
			continue;
		if (c->pruned && is_faint(c, *link))
			c->picture->nr_faint++;
		else
			add_arrow(c, (struct arrow){ id, (*link)->to, *link });
	}
}

static bool wants_bridge(const struct composer *c, const struct bridge *bridge, const u64 *most)
{
	const struct node *to = &c->graph->nodes.at[bridge->to];

	if (!graph_wants_pair(c->graph, bridge->from, bridge->to) || c->graph->indirect ||
	    bridge->count < c->graph->min_calls)
		return false;
	if (!c->pruned)
		return bridge->is_handoff || bridge->over_hidden;
	/* A rare hand-off would pass for the way in which its function usually comes to run. */
	if (bridge->is_handoff)
		return (double)bridge->count >=
		       FAINT_SHARE * (double)MAX(most[bridge->to], to->calls / 10);
	return (to->selected || bridge->over_hidden) &&
	       (double)bridge->count >= FAINT_SHARE * (double)most[bridge->to];
}

static void add_handoffs(struct composer *c)
{
	vec_for_each(link, &c->picture->handoffs)
		if (link_to(c->graph, link)->in.nr)
			add_arrow(c, (struct arrow){ link->from, link->to, link });
}

/* Chains know which ways were taken, and how often. */
static void add_true_bridges(struct composer *c)
{
	u32 nr = c->graph->nodes.nr;
	u64 *most_calls = xcalloc(nr, sizeof(u64)), *most_handoffs = xcalloc(nr, sizeof(u64));
	bool *drawn = xcalloc(nr, sizeof(*drawn));
	bridge_list bridges;

	vec_for_each(id, &c->picture->nodes)
		drawn[*id] = true;
	bridges = find_bridges(c->graph, drawn, c->folded);
	vec_for_each(arrow, &c->picture->arrows)
		most_calls[arrow->to] = MAX(most_calls[arrow->to], arrow->link->calls);
	vec_for_each(bridge, &bridges) {
		u64 *most = &(bridge->is_handoff ? most_handoffs : most_calls)[bridge->to];

		*most = MAX(*most, bridge->count);
	}
	vec_for_each(bridge, &bridges) {
		if (!wants_bridge(c, bridge, bridge->is_handoff ? most_handoffs : most_calls))
			continue;
		if (bridge->is_handoff)
			vec_push(&c->picture->handoffs,
				 { bridge->from, bridge->to, .handoffs = bridge->count,
				   .flow = bridge->count, .kinds = ARC_HANDOFF });
		else
			add_arrow(c,
				  (struct arrow){ bridge->from, bridge->to, NULL, bridge->count });
	}
	add_handoffs(c);
	vec_free(&bridges);
	free(drawn);
	free(most_handoffs);
	free(most_calls);
}

/* Pairs know only which ways there are. */
static void add_likely_bridges(struct composer *c)
{
	vec_for_each(id, &c->picture->nodes)
		cross_hidden(c, *id, add_bridge);
	if (!c->pruned)
		return;

	vec_for_each(id, &c->picture->nodes) {
		u32 from = c->graph->nodes.at[*id].selected ? main_ancestor(c, *id) : NONE;

		if (from != NONE)
			add_bridge(c, from, *id);
	}
}

/* A node is there for its arrows or its count. With neither it only puzzles. */
static void drop_strays(struct composer *c)
{
	index_list *nodes = &c->picture->nodes;
	u32 kept = 0;

	c->search++;
	vec_for_each(arrow, &c->picture->arrows)
		c->nodes[arrow->from].visited = c->nodes[arrow->to].visited = c->search;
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
			cross_hidden(&c, i, mark_bridge_ends);
	for (u32 i = 0; i < graph->nodes.nr; i++)
		picture->nr_candidates += c.nodes[i].candidate;

	c.pruned = picture->nr_candidates > budget;
	if (c.pruned)
		fold_helpers(&c);
	c.link_weight = weigh_links(graph, c.folded);
	choose_nodes(&c, budget);
	vec_for_each(id, &picture->nodes)
		add_links(&c, *id);
	if (graph->steps.nr)
		add_true_bridges(&c);
	else
		add_likely_bridges(&c);
	drop_strays(&c);

	keymap_free(&c.arrows);
	free(c.link_weight);
	free(c.folded);
	free(c.nodes);
}

void picture_free(struct picture *picture)
{
	vec_free(&picture->nodes);
	vec_free(&picture->arrows);
	vec_free(&picture->handoffs);
	vec_free(&picture->folded);
}
