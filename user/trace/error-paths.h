/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the errors of a trace's calls came from, and how far they got. */
#ifndef KMAG_TRACE_ERROR_PATHS_H
#define KMAG_TRACE_ERROR_PATHS_H

#include "trace/trace-view.h"

#define NO_ERRORS_TEXT "no traced call failed"

/* How an error ended, the most serious first. */
enum error_outcome {
	OUTCOME_NETLINK, /* in the answer to a netlink request */
	OUTCOME_SYSCALL,
	OUTCOME_ENDED, /* in an outermost call, in an interrupt, or in a function of --under */
	OUTCOME_HANDLED, /* its caller returned something else */
	NR_OUTCOMES,
};

extern const char *const outcome_names[NR_OUTCOMES];

/* The calls that failed with one error, which came along one path. */
struct error_path {
	u32 error;
	u64 count;
	enum error_outcome outcome;
	const char *syscall; /* or NULL */
	const char *message; /* netlink's extended acknowledgement, or NULL */
	/* of the first such failure, from the call where the error arose outwards */
	index_list calls;
	bool is_guess; /* the number may be no errno */
};

typedef VEC(struct error_path) error_list;

/* The most serious come first, and equal ones in the order of their first failures. */
error_list trace_error_paths(const struct trace_view *view);
bool error_is_routine(u32 error);
void errors_free(error_list *errors);
bool error_step_is_hidden(const struct trace_view *view, const struct error_path *path, u32 step);

#endif
