/* SPDX-License-Identifier: GPL-2.0-only */
/* Says why a view of a graph shows nothing. The explain_*() functions return ERR_EMPTY. */
#ifndef KMAG_GRAPH_EMPTY_VIEW_H
#define KMAG_GRAPH_EMPTY_VIEW_H

#include "graph/view.h"

int explain_empty_view(const struct graph_view *view);
int explain_no_function(const struct graph_view *view, const string_list *globs);
const char *uncounted_remark(const struct graph_view *view);

#endif
