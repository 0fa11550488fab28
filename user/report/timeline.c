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

/* An interval does not say when its calls ran, so they are spread evenly over its steps. */
static void spread(struct timeline *timeline, const struct interval *interval, const u64 *calls)
{
	u64 end = MAX(interval->to_ns, interval->from_ns + 1),
	    from = MAX(interval->from_ns, timeline->from_ns);

	for (u64 i = (from - timeline->from_ns) / timeline->step_ns; i < timeline->nr_steps; i++) {
		u64 step_from = timeline->from_ns + i * timeline->step_ns;
		u64 step_to = MIN(step_from + timeline->step_ns, timeline->to_ns);
		double share;

		if (MIN(end, step_to) <= MAX(from, step_from))
			break;
		share = (double)(MIN(end, step_to) - MAX(from, step_from)) /
			(double)(end - interval->from_ns);
		for (u32 j = 0; j <= timeline->nodes.nr; j++)
			timeline->rates[i][j] += (double)calls[j] * share * NSEC_PER_SEC /
						 (double)(step_to - step_from);
	}
}

/* The profile must have intervals. */
void timeline_compose(struct timeline *timeline, const struct graph_view *view,
		      struct time_range range)
{
	const struct profile *profile = view->graph->profile;
	u64 end = 0, span;
	u8 *class;

	vec_for_each(interval, &profile->intervals)
		end = MAX(end, interval->to_ns);
	end = MAX(end, profile->duration_ns);
	*timeline = (struct timeline){ .view = view, .from_ns = MIN(range.from_ns, end) };
	timeline->to_ns = MAX(range.to_ns ? MIN(range.to_ns, end) : end, timeline->from_ns + 1);
	span = timeline->to_ns - timeline->from_ns;
	timeline->step_ns = MAX(profile->interval_ns, span / MAX_STEPS + 1);
	timeline->nr_steps = (span + timeline->step_ns - 1) / timeline->step_ns;
	timeline->rates = xcalloc(timeline->nr_steps, sizeof(*timeline->rates));
	caption_copy(&timeline->caption, &view->caption);
	if (view->graph->on_paths)
		vec_push(&timeline->caption.remarks,
			 "intervals hold pairs, so this includes calls that came another way");

	timeline->nodes = graph_view_listed(view);
	timeline->nodes.nr = MIN(timeline->nodes.nr, TIMELINE_FUNCTIONS);

	class = classify_edges(timeline);
	vec_for_each(interval, &profile->intervals) {
		u64 calls[1 + TIMELINE_FUNCTIONS] = {};

		for (u32 i = 0; i < interval->nr_counts; i++) {
			const struct interval_count *count =
				&profile->interval_counts.at[interval->first_count + i];

			if (class[count->edge])
				calls[0] += count->calls;
			if (class[count->edge] > 1)
				calls[class[count->edge] - 1] += count->calls;
		}
		spread(timeline, interval, calls);
	}
	free(class);
}

void timeline_free(struct timeline *timeline)
{
	caption_free(&timeline->caption);
	vec_free(&timeline->nodes);
	free(timeline->rates);
}
