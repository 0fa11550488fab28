/* SPDX-License-Identifier: GPL-2.0-only */
/* The selection language of docs/selecting.md. */
#ifndef KMAG_GRAPH_VIEW_H
#define KMAG_GRAPH_VIEW_H

#include "graph/graph.h"

/* A zeroed selection keeps everything. */
struct selection {
	string_list paths;
	string_list functions;
	string_list modules;
	string_list under;
	string_list above;
	u32 depth; /* 0 for any */
	bool indirect;
	string_list hide;
	u64 min_calls;
	bool inside;
	u32 contexts;
	struct cpu_set cpus;
	struct time_range time;
};

/* Less than NONE, which is the distance of what cannot be reached, and also "--depth all". */
static inline u32 selection_depth(const struct selection *selection)
{
	return MIN(selection->depth ?: NONE, NONE - 1);
}

bool selects_place(const struct selection *selection, u32 cpu, enum kmag_context context);
u64 *select_calls(const struct profile *profile, const struct selection *selection);
int select_apply(struct graph *graph, const struct selection *selection);

#endif
