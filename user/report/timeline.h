/* SPDX-License-Identifier: GPL-2.0-only */
/* The call rates of a selection over time. */
#ifndef KMAG_REPORT_TIMELINE_H
#define KMAG_REPORT_TIMELINE_H

#include "graph/view.h"

#define TIMELINE_FUNCTIONS 6

struct timeline {
	const struct graph_view *view;
	struct caption caption;
	u64 from_ns, to_ns, step_ns;
	u32 nr_steps;
	index_list nodes; /* the most-called ones */
	/* Calls a second in each step: of all listed functions, then of each of @nodes. */
	double (*rates)[1 + TIMELINE_FUNCTIONS];
};

static inline struct time_range timeline_step(const struct timeline *timeline, u32 step)
{
	u64 from = timeline->from_ns + step * timeline->step_ns;

	return (struct time_range){ from, MIN(from + timeline->step_ns, timeline->to_ns) };
}

void timeline_compose(struct timeline *timeline, const struct graph_view *view,
		      struct time_range range);
void timeline_free(struct timeline *timeline);

#endif
