/* SPDX-License-Identifier: GPL-2.0-only */
/* The function_graph tracer's part of a trace. */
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

/* A line of it. */
struct fgraph_line {
	enum fgraph_kind kind;
	struct ftrace_columns columns;
	struct symbol_text function; /* an exit may have no name */
	u32 indent;
	u64 duration_ns;
	u64 next_pid; /* of a switch */
};

struct fgraph_call {
	u32 chain;
	u32 indent;
	enum kmag_context beneath;
};

typedef VEC(struct fgraph_call) call_stack;

/* A zeroed one, with an import, is ready. */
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
