// SPDX-License-Identifier: GPL-2.0-only
#include "graph/importance.h"
#include "trace/folding.h"

#define NOTABLE_NS NSEC_PER_MSEC

struct degree {
	u32 callers, callees;
};

/* Returns for each point how many others were seen to call it, and to be called by it. */
static struct degree *find_degrees(const struct trace *trace)
{
	struct degree *degrees = xcalloc(trace->points.nr, sizeof(*degrees));
	__cleanup(keymap_free) struct keymap pairs = {};

	vec_for_each(call, &trace->calls) {
		u32 caller = call_caller(trace, call), nr = pairs.keys.nr;

		if (caller == NONE)
			continue;
		caller = trace->calls.at[caller].point;
		if (keymap_add(&pairs, KEY(caller, call->point)) == nr) {
			degrees[caller].callees++;
			degrees[call->point].callers++;
		}
	}
	return degrees;
}

/* A function that the user has named is no helper. */
static bool *find_helpers(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree struct degree *degrees = find_degrees(trace);
	bool *helpers = xcalloc(trace->points.nr, sizeof(*helpers));

	for (u32 i = 0; i < trace->points.nr; i++) {
		const struct point *point = &trace->points.at[i];
		const struct function_marks *marks = &view->points[i];

		if (point->type != KMAG_POINT_CALL || point->is_root || marks->is_under || marks->is_above)
			continue;
		helpers[i] = is_helper_function(point->name, point_position(view->profile, point).file,
						degrees[i].callers, degrees[i].callees);
	}
	return helpers;
}

/* Marks the calls that have a hit beneath them, or took most of the time of a tree that was slow. */
static bool *find_notable(const struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree u32 *outermost = xcalloc(trace->calls.nr, sizeof(*outermost));
	bool *notable = xcalloc(trace->calls.nr, sizeof(*notable));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 parent = view->shown_parent[i];

		outermost[i] = parent == NONE ? i : outermost[parent];
		notable[i] = call_is_hit(trace, call) ||
			     (call->took_ns >= NOTABLE_NS &&
			      call->took_ns >= trace->calls.at[outermost[i]].took_ns / 2);
	}
	for (u32 i = trace->calls.nr; i--;)
		if (notable[i] && view->shown[i] && view->shown_parent[i] != NONE)
			notable[view->shown_parent[i]] = true;
	return notable;
}

void fold_helpers(struct trace_view *view)
{
	const struct trace *trace = view->trace;
	__autofree bool *helpers = find_helpers(view);
	__autofree bool *notable = find_notable(view);

	for (u32 i = 0; i < trace->calls.nr; i++) {
		u32 parent = view->shown_parent[i];

		view->folded[i] = view->shown[i] && !notable[i] &&
				  (helpers[trace->calls.at[i].point] ||
				   (parent != NONE && view->folded[parent]));
		view->nr_folded += view->folded[i];
	}
}
