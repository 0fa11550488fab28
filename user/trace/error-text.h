/* SPDX-License-Identifier: GPL-2.0-only */
/* The path of an error in words. The results are interned. */
#ifndef KMAG_TRACE_ERROR_TEXT_H
#define KMAG_TRACE_ERROR_TEXT_H

#include "trace/error-paths.h"

/* What is known of the place where an error arose. */
struct error_origin {
	const char *function; /* which may be inlined into the path's first */
	struct position at; /* its line is 0 if only the file is known */
	enum { ORIGIN_FILE, ORIGIN_AFTER_CALL, ORIGIN_LINE } kind;
	const char *text; /* @at and any other lines, as in "net/socket.c:10 or 20" */
};

struct error_origin error_origin(const struct trace_view *view, const struct error_path *path);
const char *error_text(const struct error_path *path);
const char *error_summary(const struct trace_view *view, const struct error_path *path);
const char *error_position(const struct trace_view *view, const struct error_path *path, u32 step);

#endif
