/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the errors of a trace's calls came from. */
#ifndef KMAG_TRACE_ERROR_PATHS_H
#define KMAG_TRACE_ERROR_PATHS_H

#include "trace/trace-view.h"

/* The calls that failed with one error, which came along one path. */
struct error_path {
	u32 error;
	u64 count;
	const char *syscall; /* or NULL */
	/* of the first such failure, from the call where the error arose outwards */
	index_list calls;
};

typedef VEC(struct error_path) error_list;

/* in the order of their first failures */
error_list trace_error_paths(const struct trace_view *view);
void errors_free(error_list *errors);
struct position error_position(const struct trace_view *view, const struct error_path *path,
			       u32 step);

#endif
