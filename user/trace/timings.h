/* SPDX-License-Identifier: GPL-2.0-only */
/* How long the traced functions took. */
#ifndef KMAG_TRACE_TIMINGS_H
#define KMAG_TRACE_TIMINGS_H

#include "trace/trace-view.h"

/* The buckets of a histogram start at 0, 1, 2, 5, 10, 20, 50... nanoseconds. */
#define NR_BUCKETS 54

struct timing {
	const char *name;
	u64 calls;
	u64 total_ns; /* with a recursion counted once */
	u64 self_ns;
	const struct traced_call *longest; /* NULL if none returned */
	VEC(u64) times; /* of the calls that returned, the shortest first */
	u64 buckets[NR_BUCKETS];
};

typedef VEC(struct timing) timing_list;

/* The functions with most time come first, unless --weight calls was given. */
static inline bool timings_go_by_calls(const struct trace_view *view)
{
	return view->options->weight && !view->options->weight->metric;
}

timing_list trace_timings(const struct trace_view *view);
void timings_free(timing_list *timings);
u64 timing_percentile(const struct timing *timing, u32 percent);
u64 bucket_start(u32 bucket);
void used_buckets(const struct timing *timing, u32 *first, u32 *end);

#endif
