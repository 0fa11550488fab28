/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a view weighs of one function, whichever functions are selected. */
#ifndef KMAG_REPORT_FUNCTION_DETAIL_H
#define KMAG_REPORT_FUNCTION_DETAIL_H

#include "graph/view-sums.h"

/* The calls between the function and one other, at one line of source. */
struct call_site_row {
	const struct node *other;
	struct position at;
	u32 site; /* the first site on that line; NONE in a diff, which has no sites */
	u32 kinds;
	u64 weight; /* or hand-offs */
	u64 weight_before;
};

typedef VEC(struct call_site_row) call_site_row_list;

struct detail {
	/* of the function's own node and its inlined copies, the most called */
	const struct node *node;
	u32 nr_hosts; /* how many functions it is inlined into */
	u64 weight, weight_before;
	u64 inclusive; /* with all beneath it */
	u64 by_context[KMAG_NR_CONTEXTS];
	VEC(u64) by_cpu;
	u64 on_unknown_cpu;
	call_site_row_list callers, callees; /* the heaviest first */
};

bool detail_compose(struct detail *detail, const struct graph_view *view, const char *name,
		    const char *file);

#endif
