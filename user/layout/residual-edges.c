// SPDX-License-Identifier: GPL-2.0-only
#include "graph/path-select.h"
#include "layout/residual-edges.h"

/* The nearest drawn function at or above a step, and what lies on the way. */
struct anchor {
	u32 node; /* or NONE */
	bool passes_hidden, passes_other, passes_folded;
};

struct finder {
	bridge_list bridges;
	struct keymap ids;
};

static struct bridge *bridge_of(struct finder *f, u32 from, u32 to, bool is_handoff)
{
	u32 id = keymap_add(&f->ids, KEY(from, to, is_handoff));

	if (id == f->bridges.nr)
		vec_push(&f->bridges, { from, to, .is_handoff = is_handoff });
	return &f->bridges.at[id];
}

static void add_calls(struct finder *f, const struct graph *graph, const struct step *step,
		      struct anchor above)
{
	struct bridge *bridge;

	if (above.node == NONE || above.node == step->node || above.passes_folded ||
	    !(above.passes_hidden || above.passes_other) || !(step->calls || step->inclusive))
		return;
	bridge = bridge_of(f, above.node, step->node, false);
	bridge->count += graph->profile->event ? step->inclusive : step->calls;
	bridge->over_hidden |= !above.passes_other;
}

static void add_handoff(struct finder *f, const struct step *step, const struct anchor *anchors,
			const bool *drawn)
{
	u32 from = anchors[step->parent].node, to = drawn[step->node] ? step->node : NONE;

	if (to == NONE && step->sleeper != NONE)
		to = anchors[step->sleeper].node;
	if (from != NONE && to != NONE && from != to)
		bridge_of(f, from, to, true)->count += step->calls;
}

/* The caller frees the list. */
bridge_list find_bridges(const struct graph *graph, const bool *drawn, const bool *folded)
{
	struct anchor *anchors = xcalloc(graph->steps.nr, sizeof(*anchors));
	struct finder f = {};

	/* Hand-offs are the last steps, so all anchors are known by then. */
	for (u32 i = 0; i < graph->steps.nr; i++) {
		const struct step *step = &graph->steps.at[i];
		struct anchor above = step->parent == NONE ? (struct anchor){ NONE } :
							     anchors[step->parent];
		bool hidden = graph->nodes.at[step->node].hidden;

		if (!step->kept) {
			anchors[i].node = NONE;
		} else if (step_is_handoff(step)) {
			add_handoff(&f, step, anchors, drawn);
		} else if (drawn[step->node]) {
			add_calls(&f, graph, step, above);
			anchors[i].node = step->node;
		} else {
			anchors[i] = (struct anchor){ above.node, above.passes_hidden || hidden,
						      above.passes_other || !hidden,
						      above.passes_folded ||
							      (folded[step->node] && !hidden) };
		}
	}
	keymap_free(&f.ids);
	free(anchors);
	return f.bridges;
}
