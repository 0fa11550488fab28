/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the errors of a trace's calls came from. */
#ifndef KMAG_TRACE_ERROR_PATHS_H
#define KMAG_TRACE_ERROR_PATHS_H

#include "trace/trace-view.h"

#define NO_ERRORS_TEXT \
	"no error reached a traced system call, or without one, an outermost call; --under F looks at the errors of F"

/* The calls that failed with one error, which came along one path. */
struct error_path {
	u32 error;
	u64 count;
	const char *syscall; /* or NULL */
	/* of the first such failure, from the call where the error arose outwards */
	index_list calls;
	bool is_guess; /* the number may be no errno */
};

typedef VEC(struct error_path) error_list;

/* in the order of their first failures */
error_list trace_error_paths(const struct trace_view *view);
void errors_free(error_list *errors);
const char *error_summary(const struct trace_view *view, const struct error_path *path);
const char *error_text(const struct error_path *path);
bool error_step_is_hidden(const struct trace_view *view, const struct error_path *path, u32 step);
struct position error_position(const struct trace_view *view, const struct error_path *path,
			       u32 step);

#endif
