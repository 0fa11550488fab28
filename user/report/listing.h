/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls in a function's source, line by line, whether they ran or not. */
#ifndef KMAG_REPORT_LISTING_H
#define KMAG_REPORT_LISTING_H

#include "graph/view.h"

enum call_fate {
	CALL_COUNTED,
	CALL_UNKNOWN, /* it may have run: its target was not hooked, or is counted at another line */
	CALL_UNSELECTED, /* it ran, or may have, but not on the selected CPUs, paths or time */
	CALL_NEVER_RAN,
};

struct listed_call {
	struct position at;
	/* the inlined function that the line names, if the call is inside it */
	const char *inlined;
	const char *callee; /* NULL for a call through a pointer that never ran */
	const char *callee_file; /* or NULL */
	u32 kinds;
	bool is_to_part; /* not counted, and to f.part.0: the inlined start of f may have run */
	u64 weight;
	enum call_fate fate;
	const struct site_edge *site_edge; /* one of those that make the call, or NULL */

	/* Only in a diff. */
	u64 weight_before;
	enum call_fate fate_before;
};

struct listing {
	const char *name;
	struct position defined;
	u64 weight; /* 0 if it is not counted */
	bool is_inlined; /* into some function */
	const char *verdict; /* on a function without calls, such as "never ran"; or NULL */
	VEC(struct listed_call) lines;
};

typedef VEC(struct listing) listing_list;

listing_list list_calls(const struct graph_view *view, const string_list *globs,
			const bool *is_idle);
void listings_free(listing_list *listings);

#endif
