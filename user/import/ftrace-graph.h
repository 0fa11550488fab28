/* SPDX-License-Identifier: GPL-2.0-only */
/* Imports the function_graph tracer's lines, as chains with times. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_H
#define KMAG_IMPORT_FTRACE_GRAPH_H

#include "import/ftrace-columns.h"
#include "import/symbols.h"

enum fgraph_kind {
	FGRAPH_ENTRY,
	FGRAPH_LEAF,
	FGRAPH_EXIT,
	FGRAPH_SWITCH,
	FGRAPH_EVENT,
	FGRAPH_SEPARATOR
};

/* One parsed line of function_graph. */
struct fgraph_line {
	enum fgraph_kind kind;
	struct ftrace_columns columns;
	struct symbol_text function; /* an exit may have no name */
	u32 indent;
	u64 duration_ns;
	u64 next_pid; /* for FGRAPH_SWITCH */
};

/* A call that has not returned yet. @beneath is the context of its callees. */
struct fgraph_call {
	u32 chain;
	u32 indent;
	enum kmag_context beneath;
};

typedef VEC(struct fgraph_call) call_stack;

/* The open calls of every task. To initialise, zero it and set @import. */
struct fgraph_stacks {
	struct import *import;
	struct keymap task_ids;
	VEC(call_stack) tasks;
	VEC(u64) running; /* the pid on each CPU, or NO_PID */
	u64 total_ns;
};

bool parse_fgraph_line(const char *line, u32 indent, struct fgraph_line *parsed);
int fgraph_add_line(struct fgraph_stacks *stacks, const struct fgraph_line *parsed);
void fgraph_forget_stacks(struct fgraph_stacks *stacks);
void fgraph_free(struct fgraph_stacks *stacks);

#endif
