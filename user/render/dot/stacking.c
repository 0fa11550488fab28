// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's paths are 30 calls deep, and at a column a call the picture would
 * be a ribbon too wide to read. So a path goes down for a few steps, within its
 * column, before it goes right.
 */
#include "render/dot/stacking.h"

/* Fewer nodes make a lower picture, which must be narrower to fill a screen. */
#define NODES_PER_COLUMN 8
#define FEWEST_COLUMNS 6
#define MOST_COLUMNS 10
#define MAX_STACKED 4
#define MAX_HEIGHT 1000

struct place {
	VEC(const struct arrow *) out;
	u32 nr_in;
	u32 height; /* nodes on the longest path that starts here; 0 until known */
	const struct arrow *main; /* which starts that path */
	bool follows; /* its only arrow in is its caller's main one */
};

static u32 measure(struct place *places, u32 id, u32 room)
{
	struct place *place = &places[id];
	u32 height = 0;

	if (place->height || !room)
		return place->height;
	place->height = 1; /* ends cycles */
	vec_for_each(arrow, &place->out) {
		u32 below = (*arrow)->to == id ? 0 : measure(places, (*arrow)->to, room - 1);

		if (below > height) {
			height = below;
			place->main = *arrow;
		}
	}
	place->height = height + 1;
	return place->height;
}

static bool can_stack(const struct graph *graph, const struct arrow *arrow, cluster_fn *cluster)
{
	return arrow->link && !link_only_hands_off(arrow->link) &&
	       (!cluster ||
		cluster(link_from(graph, arrow->link)) == cluster(link_to(graph, arrow->link)));
}

static void stack_path(const struct place *places, u32 id, u32 per_column, struct stacking *plan)
{
	const struct arrow *arrow;

	for (u32 nr = 1; (arrow = places[id].main) && places[arrow->to].follows; nr++) {
		if (nr % per_column) {
			if (plan[id].top == NONE)
				plan[id].top = id;
			plan[id].down = arrow;
			plan[arrow->to].top = plan[id].top;
		}
		id = arrow->to;
	}
}

/* Returns an array by node, which the caller frees. No stack leaves its @cluster. */
struct stacking *plan_stacking(const struct picture *picture, cluster_fn *cluster, bool compact)
{
	const struct graph *graph = picture->graph;
	struct stacking *plan = xcalloc(graph->nodes.nr, sizeof(*plan));
	u32 columns = MAX(picture->nodes.nr / NODES_PER_COLUMN, FEWEST_COLUMNS);
	u32 depth = 1, per_column;
	struct place *places;

	vec_for_each(id, &picture->nodes)
		plan[*id].top = NONE;
	if (!compact)
		return plan;

	places = xcalloc(graph->nodes.nr, sizeof(*places));
	vec_for_each(arrow, &picture->arrows) {
		vec_push(&places[arrow->from].out, arrow);
		places[arrow->to].nr_in++;
	}
	vec_for_each(id, &picture->nodes) {
		u32 height = measure(places, *id, MAX_HEIGHT);
		const struct arrow *arrow = places[*id].main;

		depth = MAX(depth, height);
		if (arrow && places[arrow->to].nr_in == 1)
			places[arrow->to].follows = can_stack(graph, arrow, cluster);
	}

	columns = MIN(columns, MOST_COLUMNS);
	per_column = MIN((depth + columns - 1) / columns, MAX_STACKED);
	vec_for_each(id, &picture->nodes) {
		/* Stacking a short side branch would only add height. */
		if (!places[*id].follows && places[*id].height > MAX_STACKED)
			stack_path(places, *id, per_column, plan);
		vec_free(&places[*id].out);
	}
	free(places);
	return plan;
}
