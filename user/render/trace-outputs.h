/* SPDX-License-Identifier: GPL-2.0-only */
/* The outputs of a trace. */
#ifndef KMAG_RENDER_TRACE_OUTPUTS_H
#define KMAG_RENDER_TRACE_OUTPUTS_H

#include "render/render.h"
#include "trace/trace-view.h"

/* For people. Each shows at most @limit of its items, and returns how many there are. */
u32 render_flow(FILE *out, const struct trace_view *view, u32 limit);
u32 render_hits(FILE *out, const struct trace_view *view, u32 limit);
u32 render_times(FILE *out, const struct trace_view *view, u32 limit);
u32 render_errors(FILE *out, const struct trace_view *view, u32 limit);
u32 render_changes(FILE *out, const struct trace_view *view, u32 limit);
u32 render_layout(FILE *out, const struct trace_view *view, u32 limit);
u32 render_points(FILE *out, const struct trace_view *view, u32 limit);

/* For gnuplot. Without a call that returned, or a change, they write nothing. */
void render_latency(FILE *out, const struct trace_view *view, u32 limit, enum image_format format);
void render_history(FILE *out, const struct trace_view *view, enum image_format format);

/* The Trace Event Format, which Perfetto and chrome://tracing read. */
void render_chrome(FILE *out, const struct trace_view *view);

#endif
