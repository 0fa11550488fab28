/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a graph knows of one function, whatever is selected. */
#ifndef KMAG_REPORT_FUNCTION_DETAIL_H
#define KMAG_REPORT_FUNCTION_DETAIL_H

#include "graph/graph.h"

/* The calls between the function and one other, at one line of source. */
struct call_site_row {
	const struct node *other;
	struct position at;
	u32 site; /* the first site on that line; NONE in a diff, which has no sites */
	u32 kinds;
	u64 calls; /* or hand-offs */
	u64 calls_before;
};

typedef VEC(struct call_site_row) call_site_row_list;

struct detail {
	/* of the function's own node and its inlined copies, the most called */
	const struct node *node;
	u32 nr_hosts; /* how many functions it is inlined into */
	u64 calls, calls_before, inclusive;
	u64 by_context[KMAG_NR_CONTEXTS];
	VEC(u64) by_cpu;
	call_site_row_list callers, callees; /* the busiest first */
};

bool detail_compose(struct detail *detail, const struct graph *graph, const char *name,
		    const char *file);

#endif
