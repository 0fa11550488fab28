/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats of other tools. Each has a file, and a row in read.c. */
#ifndef KMAG_IMPORT_IMPORTERS_H
#define KMAG_IMPORT_IMPORTERS_H

#include "import/import.h"

/* Does this line look like one of the format's? */
bool is_ftrace_line(const char *line, u32 indent);
bool is_perf_line(const char *line, u32 indent);
bool is_bpftrace_line(const char *line, u32 indent);
bool is_bcc_line(const char *line, u32 indent);
bool is_folded_line(const char *line, u32 indent);

int read_ftrace(struct import *import);
int read_trace_dat(struct import *import);
int read_perf(struct import *import);
int read_bpf(struct import *import);
int read_folded(struct import *import);

#endif
