// SPDX-License-Identifier: GPL-2.0-only
#include "graph/cpu-calls.h"
#include "model/intervals.h"
#include "report/timeline.h"

#define MAX_STEPS 1000

struct edge_classes {
	const struct timeline *timeline;
	/*
	 * For each of the profile's edges: 0 if its callee is not listed, 2 + N if the callee is
	 * the timeline's Nth node, and else 1.
	 */
	u8 *class;
};

static void classify_edge(struct cpu_calls item, void *context)
{
	const struct edge_classes *classes = context;
	const struct timeline *timeline = classes->timeline;
	u32 edge = profile_pair_edge(timeline->view->graph->profile, item.pair, item.cpu);

	if (edge == NONE || !timeline->view->nodes[item.node].listed)
		return;
	classes->class[edge] = 1;
	vec_for_each(id, &timeline->nodes)
		if (*id == item.node)
			classes->class[edge] = 2 + (id - timeline->nodes.at);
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
	__autofree u8 *class = xcalloc(profile->edges.nr, sizeof(*class));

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

	for_each_cpu_calls(view->graph, view->selection, false, classify_edge,
			   &(struct edge_classes){ timeline, class });
	vec_for_each(interval, &profile->intervals)
		add_interval(timeline, interval, class);
}

void timeline_free(struct timeline *timeline)
{
	caption_free(&timeline->caption);
	vec_free(&timeline->nodes);
	free(timeline->rates);
}
