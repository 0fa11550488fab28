/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps function_graph's calls in order, with their times and results, as the profile's trace. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_ORDER_H
#define KMAG_IMPORT_FTRACE_GRAPH_ORDER_H

#include "import/ftrace-graph-tasks.h"

/* To initialise, zero it and set @profile. */
struct call_order {
	struct profile *profile;
	struct keymap point_ids, origin_ids, object_ids;
};

u32 order_add_call(struct call_order *order, const struct fgraph_record *entry, struct chain chain,
		   u32 task, u32 parent);
void order_add_return(struct call_order *order, const struct fgraph_record *exit, u32 call);
void order_finish(struct call_order *order, const struct fgraph_tasks *tasks);
void order_free(struct call_order *order);

#endif
