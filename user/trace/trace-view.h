/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace with a selection applied: what its outputs show, as a graph is for the counts. */
#ifndef KMAG_TRACE_TRACE_VIEW_H
#define KMAG_TRACE_TRACE_VIEW_H

#include "graph/view.h"
#include "report/groupings.h"

/* What narrows a trace, beyond the selection. */
struct focus {
	const char *object; /* "3", "#3" or a symbol; or NULL */
	string_list members;
};

struct trace_view {
	const struct profile *profile;
	const struct trace *trace;
	const struct focus *focus;
	struct graph graph; /* of all the calls, for the title and the alerts */
	bool *shown; /* each call */
	u32 *depth; /* how many shown calls it lies within */
};

void trace_view_init(struct trace_view *view, const struct profile *profile,
		     const struct selection *selection, const struct focus *focus);
void trace_view_free(struct trace_view *view);
bool trace_view_has_member(const struct trace_view *view, u32 member);
bool trace_view_has_change(const struct trace_view *view, const struct change *change);

struct position point_position(const struct profile *profile, const struct point *point);
const char *position_text(struct position position);
const char *task_text(const struct task *task);

const char *blame_text(const struct trace *trace, const struct change *change);

/* "a=1, b=#2", which the caller frees; and the result, which is NULL if there is none. */
char *values_text(const struct trace *trace, const struct traced_call *call);
const char *result_text(const struct trace *trace, const struct traced_call *call,
			struct short_text *buffer);

/* story-times.c: buckets start at 0, 1, 2, 5, 10, 20, 50... nanoseconds. */
#define NR_BUCKETS 54

struct timing {
	u32 point;
	u64 calls;
	u64 total_ns; /* with a recursion counted once */
	u64 self_ns;
	VEC(u64) times; /* of the calls that returned, in order */
	u64 buckets[NR_BUCKETS];
};

typedef VEC(struct timing) timing_list;

timing_list trace_timings(const struct trace_view *view); /* the longest in total first */
void timings_free(timing_list *timings);
u64 timing_percentile(const struct timing *timing, u32 percent);
u64 bucket_start(u32 bucket);
void used_buckets(const struct timing *timing, u32 *first, u32 *end);

/* story-errors.c: the calls that failed in one way. */
struct error_path {
	u32 error;
	u64 count;
	const char *syscall; /* or NULL */
	index_list calls; /* of its first time, from the one where it arose outwards */
};

typedef VEC(struct error_path) error_list;

error_list trace_error_paths(const struct trace_view *view); /* in the order of their first times */
void errors_free(error_list *errors);
struct position error_position(const struct trace_view *view, const struct error_path *path,
			       u32 step);

/* story-tables.c */
void tabulate_calls(struct table *table, const struct trace_view *view);
void tabulate_times(struct table *table, const struct trace_view *view);
void tabulate_errors(struct table *table, const struct trace_view *view);
void tabulate_changes(struct table *table, const struct trace_view *view);
#define LAYOUT_CHANGES 4 /* the column */
void tabulate_layout(struct table *table, const struct trace_view *view);
void tabulate_points(struct table *table, const struct trace_view *view);

#endif
