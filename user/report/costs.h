/* SPDX-License-Identifier: GPL-2.0-only */
/* A view as other profilers' formats have it: paths, each with a cost of its own. */
#ifndef KMAG_REPORT_COSTS_H
#define KMAG_REPORT_COSTS_H

#include "report/call-tree.h"

/*
 * The count is calls or samples. The amount, if known, is the calls' time or the samples'
 * period.
 */
enum measure { MEASURE_COUNT, MEASURE_AMOUNT, MAX_MEASURES };

struct cost {
	u64 self[MAX_MEASURES];
	u64 inclusive[MAX_MEASURES];
};

struct costs {
	const struct graph_view *view;
	/* Without chains, each path is one caller and one callee: longer paths would be made up. */
	struct call_tree tree;
	struct cost *of; /* one for each tree node */
	u64 total[MAX_MEASURES];
	u32 nr_measures;
	enum measure chosen; /* by the view's weight */
	const struct metric *metrics[MAX_MEASURES];
	const char *shortfall; /* why the total is not the recording's, or NULL */
	string_list comments; /* what was recorded, selected and lost */
};

void costs_compose(struct costs *costs, const struct graph_view *view);
void costs_free(struct costs *costs);

/* The line in the caller's own file that leads to @tree_node, or 0. */
static inline u32 costs_call_line(const struct costs *costs, const struct tree_node *tree_node)
{
	const struct node *caller = costs->tree.nodes.at[tree_node->parent].node;

	return tree_node->at.file == caller->defined.file ? tree_node->at.line : 0;
}

#endif
