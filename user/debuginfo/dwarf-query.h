/* SPDX-License-Identifier: GPL-2.0-only */
/* Many addresses to source positions, in one pass over the units that hold them. */
#ifndef KMAG_DEBUGINFO_DWARF_QUERY_H
#define KMAG_DEBUGINFO_DWARF_QUERY_H

#include "debuginfo/branch.h"
#include "model/profile.h"

enum query_type {
	QUERY_FUNCTION,
	QUERY_BRANCHES, /* the function, and its calls and jumps */
	QUERY_SITE, /* inlining and lines too */
};

struct dwarf_query {
	u64 address;
	u32 id; /* the caller's */
	enum query_type type;
	u32 skip; /* what has been added to @address for the walk */
	VEC(struct frame) frames; /* the answer, outermost first; empty if unknown */
	struct function_body body;
};

typedef VEC(struct dwarf_query) query_list;

#endif
