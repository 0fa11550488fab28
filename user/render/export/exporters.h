/* SPDX-License-Identifier: GPL-2.0-only */
/* Writers of other tools' formats. */
#ifndef KMAG_RENDER_EXPORT_EXPORTERS_H
#define KMAG_RENDER_EXPORT_EXPORTERS_H

#include <stdio.h>

#include "report/costs.h"
#include "report/coverage.h"
#include "trace/trace-view.h"

void render_pprof(FILE *out, const struct costs *costs);
void render_callgrind(FILE *out, const struct costs *costs);
void render_folded(FILE *out, const struct costs *costs);
void render_graph_json(FILE *out, const struct costs *costs);

/* With @trees, a file that one of them has gets its whole path. */
void render_lcov(FILE *out, const struct coverage *coverage, const string_list *trees);

/* The Trace Event Format, which Perfetto and chrome://tracing read. */
void render_chrome(FILE *out, const struct trace_view *view);

#endif
