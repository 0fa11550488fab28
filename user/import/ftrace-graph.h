/* SPDX-License-Identifier: GPL-2.0-only */
/* Imports the function_graph tracer's lines, as chains with times and as calls in order. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_H
#define KMAG_IMPORT_FTRACE_GRAPH_H

#include "import/ftrace-graph-order.h"

struct fgraph_reader {
	struct import *import;
	struct fgraph_tasks tasks;
	struct call_order order;
	VEC(struct fgraph_record) pending; /* read, but not counted yet */
	VEC(u8) irq_roles; /* the enum irq_role of each function */
	bool shows_irq_exit;
	u64 total_ns;
};

void fgraph_init(struct fgraph_reader *reader, struct import *import);
int fgraph_add_line(struct fgraph_reader *reader, const struct fgraph_line *parsed);
int fgraph_add_loss(struct fgraph_reader *reader);
void fgraph_finish(struct fgraph_reader *reader);
void fgraph_free(struct fgraph_reader *reader);

#endif
