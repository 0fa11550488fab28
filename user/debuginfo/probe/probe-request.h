/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asks to have traced, as the planner takes it. */
#ifndef KMAG_DEBUGINFO_PROBE_PROBE_REQUEST_H
#define KMAG_DEBUGINFO_PROBE_PROBE_REQUEST_H

#include "model/hook-filter.h"
#include "model/profile.h"

/* In --vars, this stands for all the variables that are in scope. */
#define ALL_VARIABLES "*"

struct probe_request {
	bool with_vmlinux; /* search vmlinux; a profile lists it even if only modules are traced */

	string_list coming; /* the modules that may be loaded, and so run their init */
	bool drops; /* trace dropped packets */
	/* If not NULL, lists a system call's parameters, such as "int fd", where DWARF does not. */
	bool (*read_syscall)(const char *name, string_list *parameters);
	bool names; /* capture the names of files, devices and the like */

	/* To trace calls: the functions must meet all of these conditions. */
	bool calls;
	bool is_whole; /* at most --exclude narrows them */
	const struct hook_filter *filter; /* by name and by source path */
	const struct keymap *like; /* the functions of --like, as like_key()s; or NULL */
	const char *structure; /* a struct that they take a pointer to, or NULL */
	string_list members; /* of @structure; empty for all that hold numbers */

	/* To trace source lines: */
	string_list linespecs; /* FUNC, FUNC:LINE or FILE:LINE */
	string_list variables;
	const char *condition; /* of --when, or NULL */
	bool every_line; /* probe every line of a FUNC, instead of its entry */
};

/* An @offset of UNLOCATED stands for all functions of that name. */
static inline struct key like_key(const char *object, const char *name, s64 offset)
{
	return KEY(KEY_PTR(object), KEY_PTR(name), offset);
}

/* A parsed argument of --at: FUNC, FUNC:LINE or FILE:LINE. */
struct linespec {
	const char *text;
	const char *function, *file; /* exactly one is set */
	u32 line; /* 0 for a function's entry */
};

int parse_linespec(const char *text, struct linespec *spec);
const char *linespec_function(const char *text);

#endif
