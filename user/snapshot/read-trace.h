/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a snapshot that hold a trace. */
#ifndef KMAG_SNAPSHOT_READ_TRACE_H
#define KMAG_SNAPSHOT_READ_TRACE_H

#include "model/profile.h"

/* Takes a row without its keyword. */
typedef int trace_row_reader(struct profile *profile, char *line);

/* NULL if @keyword is not one of them. */
trace_row_reader *find_trace_row(const char *keyword);

#endif
