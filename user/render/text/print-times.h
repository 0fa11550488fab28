/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints where a recording's time went: "report --times", and the last lines of "record". */
#ifndef KMAG_RENDER_TEXT_PRINT_TIMES_H
#define KMAG_RENDER_TEXT_PRINT_TIMES_H

#include "graph/view.h"
#include "render/table-format.h"

/* @view is weighed by time. */
void print_times(FILE *out, const struct graph_view *view, const struct table_options *options);
void note_times(const struct profile *profile, const char *path);

#endif
