/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the rows of a snapshot that hold a recording of "kmag trace". */
#ifndef KMAG_SNAPSHOT_READ_TRACE_H
#define KMAG_SNAPSHOT_READ_TRACE_H

#include "model/profile.h"

/* Takes the rest of a row after its keyword. */
typedef int trace_row_reader(struct profile *profile, char *line);

/* Returns the reader for @keyword, or NULL if that is not a row of a trace. */
trace_row_reader *find_trace_row(const char *keyword);
void finish_trace_rows(struct profile *profile);

#endif
