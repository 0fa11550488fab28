/* SPDX-License-Identifier: GPL-2.0-only */
/* Imports the function tracer's lines, "callee <-caller", as edges. */
#ifndef KMAG_IMPORT_FTRACE_FUNCTION_H
#define KMAG_IMPORT_FTRACE_FUNCTION_H

#include "import/ftrace-columns.h"
#include "import/symbols.h"

struct ftrace_call {
	struct symbol_text callee, caller; /* the caller's name is empty if not printed */
	u64 repeats; /* 0 for a single call */
};

/* To initialise, zero it and set @import. */
struct function_tracer {
	struct import *import;
	struct ftrace_call last; /* only its layout is valid: the names point into an old line */
	bool has_callers;
};

bool parse_call_line(const char *text, struct ftrace_call *call);
u32 tracer_add(struct function_tracer *tracer, const struct ftrace_call *call,
	       const struct ftrace_columns *columns);
u32 tracer_count_task(struct function_tracer *tracer, u32 edge, const char *task, s64 calls);
bool tracer_is_whole(const struct function_tracer *tracer, const struct ftrace_call *call);
void tracer_add_stack(struct function_tracer *tracer, u32 edge);
void tracer_finish(struct function_tracer *tracer);

#endif
