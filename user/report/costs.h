/* SPDX-License-Identifier: GPL-2.0-only */
/* A selection as other profilers see it: paths, each with a cost of its own. */
#ifndef KMAG_REPORT_COSTS_H
#define KMAG_REPORT_COSTS_H

#include "report/call-tree.h"

/* Calls or samples; and where it is known, the time of those calls or the samples' period. */
enum measure { MEASURE_COUNT, MEASURE_AMOUNT, MAX_MEASURES };

struct cost {
	u64 self[MAX_MEASURES];
	u64 inclusive[MAX_MEASURES];
};

struct costs {
	const struct graph *graph;
	/* Without chains each path is a caller and a callee: longer ones would be made up. */
	struct call_tree tree;
	struct cost *of; /* each branch */
	u64 total[MAX_MEASURES];
	u32 nr_measures;
	const char *shortfall; /* why the total is not the recording's, or NULL */
	string_list comments; /* what was recorded, selected and lost */
};

void costs_compose(struct costs *costs, const struct graph *graph);
void costs_free(struct costs *costs);

/* The line in the caller's own file that leads to @tree_node, or 0. */
static inline u32 costs_call_line(const struct costs *costs, const struct tree_node *tree_node)
{
	const struct node *caller = costs->tree.tree_nodes.at[tree_node->parent].node;

	return tree_node->at.file == caller->defined.file ? tree_node->at.line : 0;
}

#endif
