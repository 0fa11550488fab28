/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A trace as an output shows it: with a selection's marks and a caption, as a graph_view has
 * them for counts.
 */
#ifndef KMAG_TRACE_TRACE_VIEW_H
#define KMAG_TRACE_TRACE_VIEW_H

#include "graph/load.h"
#include "model/caption.h"
#include "trace/call-frames.h"
#include "trace/flight-calls.h"

/* What --object, --members and --slower keep of a trace, beyond the selection. */
struct focus {
	const char *object; /* "3", "#3" or a symbol; or NULL */
	string_list members;
	u64 slower_ns;
	bool shows_helpers;
	bool is_on_trigger; /* without a selection, keep only what has set a flight recording off */
};

/* The untraced frames that many calls have in common. */
struct call_route {
	call_frame_list frames;
	const char *inlined; /* with --inline, the inlined ones as "outer > inner"; or NULL */
};

struct trace_view {
	const struct profile *profile;
	const struct trace *trace; /* that of @profile, or of @flight */
	struct flight_calls *flight; /* NULL unless @profile is a flight recording */
	const struct load_options *options;
	const struct focus *focus;
	struct caption caption;
	const char *estimated; /* the remark that the times are estimates or bounds, or NULL */
	struct function_marks *points;
	u32 nr_folded;

	/* For each call: */
	bool *matches; /* it is selected, though perhaps not by --time */
	bool *shown;
	bool *folded; /* it is shown, but the list of calls in order leaves it out as a helper's */
	u32 *depth; /* how many shown calls enclose it */
	u32 *shown_parent; /* the innermost of those, or NONE */
	u32 *route_of; /* NULL if neither the selection nor a backtrace needs the routes */

	VEC(struct call_route) routes;
};

static inline bool has_calls_in_order(const struct profile *profile)
{
	return profile->trace.points.nr || profile->flight.entries;
}

/* @options and @focus must outlive the view. trace-select.h checks them first. */
void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct load_options *options, const struct focus *focus);
void trace_view_free(struct trace_view *view);

struct function_id call_frame_id(const struct profile *profile, const struct call_frame *frame);
const char *trace_view_name(const struct trace_view *view, const struct point *point);
const char *trace_view_inlined(const struct trace_view *view, u32 call);
bool trace_view_continues(const struct trace_view *view, const struct traced_call *call);
bool trace_view_enters_context(const struct trace_view *view, u32 call);

bool focus_has_object(const struct focus *focus, struct captured value);
bool focus_has_member(const struct focus *focus, const struct member *member);
bool trace_view_has_change(const struct trace_view *view, const struct change *change);

/* The caller frees these lists. */
index_list trace_view_flow(const struct trace_view *view, u32 limit);
call_frame_list trace_view_backtrace(const struct trace_view *view, u32 hit);
index_list trace_view_points(const struct trace_view *view);

/* Is @call shown, but perhaps for --slower? That spares errors and drops, so that one run has all. */
static inline bool trace_view_selects(const struct trace_view *view, u32 call)
{
	return view->matches[call] &&
	       selection_has_time(&view->options->selection, view->trace->calls.at[call].ns);
}

/* Is @call in the list of calls in order? */
static inline bool trace_view_lists(const struct trace_view *view, u32 call)
{
	return view->shown[call] && !view->folded[call];
}

static inline const char *trace_view_call_name(const struct trace_view *view, u32 call)
{
	return trace_view_name(view, call_point(view->trace, &view->trace->calls.at[call]));
}

#endif
