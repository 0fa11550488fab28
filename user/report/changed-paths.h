/* SPDX-License-Identifier: GPL-2.0-only */
/* The call paths that are new or gone in a diff: trees of functions that ran on one side only. */
#ifndef KMAG_REPORT_CHANGED_PATHS_H
#define KMAG_REPORT_CHANGED_PATHS_H

#include "graph/view.h"

struct changed_function {
	u32 node;
	u32 parent; /* an earlier item, or NONE for the top of a path */
	const struct graph_edge
		*edge; /* from its parent, or for a top from its main caller; or NULL */
	u32 size; /* the functions at and beneath it */
};

typedef VEC(struct changed_function) changed_function_list;

changed_function_list find_changed_paths(const struct graph_view *diff);

#endif
