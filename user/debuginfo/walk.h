/* SPDX-License-Identifier: GPL-2.0-only */
/* Many addresses to source positions, in one pass over the units that hold them. */
#ifndef KMAG_DEBUGINFO_WALK_H
#define KMAG_DEBUGINFO_WALK_H

#include "debuginfo/branch.h"

enum query_type {
	QUERY_FUNCTION,
	QUERY_BRANCHES, /* the function, and its calls and jumps */
	QUERY_SITE, /* inlining and lines too */
};

struct query {
	u64 address;
	u32 id; /* the caller's */
	enum query_type type;
	u32 lag; /* what has been added to @address for the walk */
	VEC(struct frame) frames; /* the answer, outermost first; empty if unknown */
	struct body body;
};

typedef VEC(struct query) query_list;

/* madvise(), for a part of a debug file. */
void advise_pages(struct bytes bytes, int advice);

/* Sorts @queries by address. */
void walk_debug_file(const struct debug_file *file, query_list *queries);
void queries_free(query_list *queries);

#endif
