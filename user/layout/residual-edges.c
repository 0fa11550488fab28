// SPDX-License-Identifier: GPL-2.0-only
#include "layout/residual-edges.h"

/* The nearest drawn function at or above a path node, and what lies on the way to it. */
struct drawn_ancestor {
	u32 node; /* or NONE */
	bool passes_hidden, passes_other, passes_folded;
};

struct residual_finder {
	residual_edge_list residual_edges;
	struct keymap ids;
	u32 *edge_of; /* for each path node, the residual edge of calls that ends in it, or NONE */
};

static struct residual_edge *residual_edge_of(struct residual_finder *f, u32 from, u32 to,
					      bool is_handoff)
{
	u32 id = keymap_add(&f->ids, KEY(from, to, is_handoff));

	if (id == f->residual_edges.nr)
		vec_push(&f->residual_edges, { from, to, .is_handoff = is_handoff });
	return &f->residual_edges.at[id];
}

static void add_calls(struct residual_finder *f, const struct graph *graph,
		      const struct path_node *path_node, struct drawn_ancestor above)
{
	u32 id = path_node - graph->path_nodes.at;
	struct residual_edge *residual;

	if (above.node == NONE || above.node == path_node->node || above.passes_folded ||
	    !(above.passes_hidden || above.passes_other) ||
	    !(path_node->calls || graph->path_counts.inclusive[id]))
		return;
	residual = residual_edge_of(f, above.node, path_node->node, false);
	f->edge_of[id] = residual - f->residual_edges.at;
	residual->count += path_node->calls;
	residual->over_hidden |= !above.passes_other;
}

static void add_handoff(struct residual_finder *f, const struct path_node *path_node,
			const struct drawn_ancestor *ancestors, const bool *drawn)
{
	u32 from = ancestors[path_node->parent].node,
	    to = drawn[path_node->node] ? path_node->node : NONE;

	if (to == NONE && path_node->sleeper != NONE)
		to = ancestors[path_node->sleeper].node;
	if (from != NONE && to != NONE && from != to)
		residual_edge_of(f, from, to, true)->count += path_node->calls;
}

static void weigh(struct residual_finder *f, const struct graph_view *view)
{
	__autofree u64 *sums = NULL;

	if (metric_is_per_stack(view->weights.metric))
		sums = sum_path_groups(view->graph, view->weights.paths.inclusive, f->edge_of,
				       f->residual_edges.nr);
	vec_for_each(residual, &f->residual_edges) {
		if (residual->is_handoff)
			continue;
		residual->weight = sums ? sums[residual - f->residual_edges.at] : residual->count;
		if (metric_is_per_stack(view->graph->metric) && !graph_view_is_reweighed(view))
			residual->count = residual->weight;
	}
}

/* The caller frees the list. */
residual_edge_list find_residual_edges(const struct graph_view *view, const bool *drawn,
				       const bool *folded)
{
	const struct graph *graph = view->graph;
	struct drawn_ancestor *ancestors = xcalloc(graph->path_nodes.nr, sizeof(*ancestors));
	struct residual_finder f = { .edge_of = xcalloc(graph->path_nodes.nr, sizeof(u32)) };

	/* Hand-offs are the last path nodes, so the ancestors of all sleepers are known by then. */
	for (u32 i = 0; i < graph->path_nodes.nr; i++) {
		const struct path_node *path_node = &graph->path_nodes.at[i];
		struct drawn_ancestor above = path_node->parent == NONE ?
						      (struct drawn_ancestor){ NONE } :
						      ancestors[path_node->parent];
		bool hidden = view->nodes[path_node->node].hidden;

		f.edge_of[i] = NONE;
		if (!path_node->kept) {
			ancestors[i].node = NONE;
		} else if (path_node_is_handoff(path_node)) {
			add_handoff(&f, path_node, ancestors, drawn);
		} else if (drawn[path_node->node]) {
			add_calls(&f, graph, path_node, above);
			ancestors[i].node = path_node->node;
		} else {
			ancestors[i] = (struct drawn_ancestor){
				above.node, above.passes_hidden || hidden,
				above.passes_other || !hidden,
				above.passes_folded || (folded[path_node->node] && !hidden)
			};
		}
	}
	weigh(&f, view);
	free(f.edge_of);
	keymap_free(&f.ids);
	free(ancestors);
	return f.residual_edges;
}
