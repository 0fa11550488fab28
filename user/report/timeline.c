// SPDX-License-Identifier: GPL-2.0-only
#include "report/timeline.h"

#define MAX_STEPS 1000

/*
 * Return for each of the profile's edges 0 if its callee is not listed, 2 + N if the callee is
 * the timeline's Nth node, and else 1.
 */
static u8 *classify_edges(const struct timeline *timeline)
{
	const struct graph *graph = timeline->view->graph;
	u8 *class = xcalloc(graph->profile->edges.nr, sizeof(*class));

	vec_for_each(site_edge, &graph->site_edges) {
		u32 to = graph->edges.at[site_edge->edge].to;

		if (site_edge->kinds & EDGE_UNCOUNTED || site_edge->recorded == NONE ||
		    !timeline->view->nodes[to].listed)
			continue;
		class[site_edge->recorded] = 1;
		vec_for_each(id, &timeline->nodes)
			if (*id == to)
				class[site_edge->recorded] = 2 + (id - timeline->nodes.at);
	}
	return class;
}

/* A step has exactly the calls that --time selects for it. */
static void add_to_step(struct timeline *timeline, u32 step, const struct interval *interval,
			const u8 *class)
{
	const struct interval_count *counts =
		timeline->view->graph->profile->interval_counts.at + interval->first_count;
	struct time_range range = timeline_step(timeline, step);
	u64 calls[1 + TIMELINE_FUNCTIONS] = {};

	for (u32 i = 0; i < interval->nr_counts; i++) {
		u8 line = class[counts[i].edge];
		u64 share = line ? interval_calls_in(interval, &counts[i], range) : 0;

		calls[0] += share;
		if (line > 1)
			calls[line - 1] += share;
	}
	for (u32 i = 0; i <= timeline->nodes.nr; i++)
		timeline->rates[step][i] +=
			(double)calls[i] * NSEC_PER_SEC / (double)(range.to_ns - range.from_ns);
}

static void add_interval(struct timeline *timeline, const struct interval *interval,
			 const u8 *class)
{
	u64 from = MAX(interval->from_ns, timeline->from_ns);

	for (u64 step = (from - timeline->from_ns) / timeline->step_ns;
	     step < timeline->nr_steps &&
	     interval_overlaps(interval, timeline_step(timeline, step));
	     step++)
		add_to_step(timeline, step, interval, class);
}

/* The profile must have intervals. */
void timeline_compose(struct timeline *timeline, const struct graph_view *view,
		      struct time_range range)
{
	const struct profile *profile = view->graph->profile;
	u64 end = profile->duration_ns, span;
	u8 *class;

	vec_for_each(interval, &profile->intervals)
		end = MAX(end, MAX(interval->to_ns, interval->from_ns + 1));
	*timeline = (struct timeline){ .view = view, .from_ns = MIN(range.from_ns, end) };
	timeline->to_ns = MAX(range.to_ns ? MIN(range.to_ns, end) : end, timeline->from_ns + 1);
	span = timeline->to_ns - timeline->from_ns;
	/* A step is a whole number of intervals, unless the range is shorter than one. */
	timeline->step_ns = MIN(span, profile->interval_ns *
					      ((span - 1) / profile->interval_ns / MAX_STEPS + 1));
	timeline->nr_steps = (span + timeline->step_ns - 1) / timeline->step_ns;
	timeline->rates = xcalloc(timeline->nr_steps, sizeof(*timeline->rates));
	caption_copy(&timeline->caption, &view->caption);
	if (view->graph->on_paths)
		vec_push(&timeline->caption.remarks,
			 "intervals hold pairs, so this includes calls that came another way");

	timeline->nodes = graph_view_listed(view);
	timeline->nodes.nr = MIN(timeline->nodes.nr, TIMELINE_FUNCTIONS);

	class = classify_edges(timeline);
	vec_for_each(interval, &profile->intervals)
		add_interval(timeline, interval, class);
	free(class);
}

void timeline_free(struct timeline *timeline)
{
	caption_free(&timeline->caption);
	vec_free(&timeline->nodes);
	free(timeline->rates);
}
