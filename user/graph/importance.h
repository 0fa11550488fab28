/* SPDX-License-Identifier: GPL-2.0-only */
/* How much each edge matters in a picture or a diff: the weight that it leads to. */
#ifndef KMAG_GRAPH_IMPORTANCE_H
#define KMAG_GRAPH_IMPORTANCE_H

#include "graph/view.h"

bool is_helper_function(const char *name, const char *file, u32 nr_callers, u32 nr_callees);
bool is_helper(const struct node *node);

/* These return an array with a value for each edge, which the caller frees. */
double *edge_importance(const struct graph_view *view, const bool *folded);
double *edge_importance_without_helpers(const struct graph_view *view);

#endif
