/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the columns that ftrace and trace-cmd print before an event: task, CPU, flags, time. */
#ifndef KMAG_IMPORT_FTRACE_COLUMNS_H
#define KMAG_IMPORT_FTRACE_COLUMNS_H

#include "import/import.h"

#define NO_PID UINT64_MAX

struct ftrace_task {
	u64 pid; /* or NO_PID */
	struct span name;
};

struct ftrace_columns {
	struct ftrace_task task;
	u64 cpu;
	u64 ns;
	enum kmag_context context;
	bool has_cpu, has_context, has_time;
};

#define NO_COLUMNS ((struct ftrace_columns){ .task.pid = NO_PID })

const char *task_name(struct ftrace_task task);

/* These return the text after the match, or NULL, like the matchers of input/scan.h. */
const char *scan_columns(const char *line, size_t len, struct ftrace_columns *columns);
const char *scan_flags(const char *text, struct ftrace_columns *columns);

#endif
