/* SPDX-License-Identifier: GPL-2.0-only */
/* The function_graph tracer's part of a trace. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_H
#define KMAG_IMPORT_FTRACE_GRAPH_H

#include "import/ftrace-columns.h"
#include "import/symbols.h"

enum step_kind { STEP_ENTRY, STEP_LEAF, STEP_EXIT, STEP_SWITCH, STEP_EVENT, STEP_RULE };

/* A line of it. */
struct step {
	enum step_kind kind;
	struct columns columns;
	struct symbol_text function; /* an exit may have no name */
	u32 indent;
	u64 duration_ns;
	u64 next_pid; /* of a switch */
};

struct open_call {
	u32 chain;
	u32 indent;
	enum kmag_context beneath;
};

typedef VEC(struct open_call) call_stack;

/* A zeroed one, with an import, is ready. */
struct nesting {
	struct import *import;
	struct keymap task_ids;
	VEC(call_stack) tasks;
	VEC(u64) running; /* the pid on each CPU, or NO_PID */
	u64 total_ns;
};

bool parse_step(const char *line, u32 indent, struct step *step);
int nesting_add(struct nesting *nesting, const struct step *step);
void nesting_forget(struct nesting *nesting);
void nesting_free(struct nesting *nesting);

#endif
