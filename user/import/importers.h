/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The readers of other tools' formats. To add one, write its file, declare it here, and give it a
 * row in formats[] of formats.c.
 */
#ifndef KMAG_IMPORT_IMPORTERS_H
#define KMAG_IMPORT_IMPORTERS_H

#include "import/import.h"

/* For detection: does @line look like a line of the format? */
bool is_ftrace_line(const char *line, u32 indent);
bool is_perf_line(const char *line, u32 indent);
bool is_bpftrace_line(const char *line, u32 indent);
bool is_bcc_line(const char *line, u32 indent);
bool is_bcc_frame(const char *line, u32 indent);
bool is_hist_line(const char *line, u32 indent);
bool is_folded_line(const char *line, u32 indent);

int read_ftrace(struct import *import);
int read_trace_dat(struct import *import);
int read_perf(struct import *import);
int read_bpftrace(struct import *import);
int read_bcc(struct import *import);
int read_hist(struct import *import);
int read_folded(struct import *import);

#endif
