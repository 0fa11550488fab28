/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user may have meant. */
#ifndef KMAG_GRAPH_EXPLAIN_H
#define KMAG_GRAPH_EXPLAIN_H

#include "graph/view.h"

int explain_no_function(const struct graph *graph, const string_list *globs);
int explain_empty_selection(const struct graph *graph, const struct selection *selection);

#endif
