/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares one system call of a flight recording with the others, and says where its time went. */
#ifndef KMAG_TRACE_UNUSUAL_H
#define KMAG_TRACE_UNUSUAL_H

#include "report/rows.h"
#include "trace/trace-view.h"

/* Calls whose caller is on a usual path, and which themselves are not. */
struct rare_path {
	const char *path; /* from that caller down to where most of the time went */
	u64 ns;
	enum bound bound;
	u64 calls; /* with all beneath them */
	u64 elsewhere; /* calls on the same path in the rest of the recording */
};

enum spent { SPENT_ASLEEP, SPENT_PREEMPTED, SPENT_INTERRUPTED, SPENT_RUNNING };

struct time_share {
	enum spent how;
	const char *where; /* or NULL */
	u64 ns;
};

struct unusual {
	u32 syscall; /* a call of the view */
	u64 nr_others; /* calls of the same system call in the whole recording */
	u32 nr_timed; /* those of them that the rings hold */
	u64 median_ns; /* of those */
	VEC(struct rare_path) paths; /* the longest first */
	VEC(struct time_share) shares; /* likewise; they add up to the system call's time */
};

extern const char *const spent_names[];

u32 unusual_syscall(const struct trace_view *view);
void unusual_init(struct unusual *unusual, const struct trace_view *view);
void unusual_free(struct unusual *unusual);
void tabulate_unusual(struct table *table, const struct trace_view *view);

#endif
