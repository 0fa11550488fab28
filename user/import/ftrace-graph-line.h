/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses a line of the function_graph tracer, as the kernel or trace-cmd prints it. */
#ifndef KMAG_IMPORT_FTRACE_GRAPH_LINE_H
#define KMAG_IMPORT_FTRACE_GRAPH_LINE_H

#include "import/ftrace-columns.h"
#include "import/symbols.h"

/* The columns of indent for each level of nesting. */
#define FGRAPH_INDENT 2

enum fgraph_kind {
	FGRAPH_ENTRY,
	FGRAPH_LEAF,
	FGRAPH_EXIT,
	FGRAPH_INTERRUPT, /* "==========>": the next call is an interrupt's */
	FGRAPH_SWITCH,
	FGRAPH_LOSS,
	FGRAPH_EVENT,
	FGRAPH_SEPARATOR
};

struct fgraph_line {
	enum fgraph_kind kind;
	struct ftrace_columns columns;
	struct symbol_text function; /* an exit may have no name */
	struct symbol_text caller; /* with the option funcgraph-retaddr */
	u32 indent;
	u64 duration_ns;
	u64 result; /* with the option funcgraph-retval */
	bool has_duration, has_result;
	bool is_raw; /* from trace-cmd report -R */
	struct ftrace_task next; /* for FGRAPH_SWITCH */
};

bool parse_fgraph_line(const char *line, u32 indent, struct fgraph_line *parsed);
bool parse_fgraph_fields(const char *text, enum fgraph_kind kind, struct fgraph_line *parsed);

#endif
