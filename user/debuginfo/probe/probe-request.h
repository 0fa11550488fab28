/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asks to have traced, as the planner takes it. */
#ifndef KMAG_DEBUGINFO_PROBE_PROBE_REQUEST_H
#define KMAG_DEBUGINFO_PROBE_PROBE_REQUEST_H

#include "model/hook-filter.h"
#include "model/profile.h"

/* Stands for all the variables that are in scope. */
#define ALL_VARIABLES "*"

struct trace_request {
	bool with_vmlinux; /* which a profile has even if only modules are to be traced */

	/* Calls, of the functions for which all of these hold. */
	const struct hook_filter *filter; /* by name and by path */
	const struct keymap *like; /* of like_key(), or NULL */
	const char *structure; /* or NULL */
	string_list members; /* empty for all that hold numbers */

	/* Or else lines. */
	string_list places; /* FUNC, FUNC:LINE or FILE:LINE */
	string_list variables;
	const char *condition; /* or NULL */
	bool every_line; /* of a FUNC, in place of its entry */
};

/* An @offset of UNPLACED stands for all functions of that name. */
static inline struct key like_key(const char *object, const char *name, s64 offset)
{
	return KEY(KEY_PTR(object), KEY_PTR(name), offset);
}

struct linespec {
	const char *text;
	const char *function, *file; /* one of them */
	u32 line; /* 0 for a function's entry */
};

int parse_linespec(const char *text, struct linespec *spec);
const char *place_function(const char *text);

#endif
