/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The reports of a trace as text. Each writes at most @limit items, and returns how many there
 * are.
 */
#ifndef KMAG_RENDER_TEXT_TRACE_REPORTS_H
#define KMAG_RENDER_TEXT_TRACE_REPORTS_H

#include <stdio.h>

#include "trace/trace-view.h"

/* Parts that several reports have. */
void put_right(FILE *out, const char *text, u32 width);
void put_invocation(FILE *out, const struct trace_view *view, u32 call);
void put_frames(FILE *out, const call_frame_list *frames);

u32 render_flow(FILE *out, const struct trace_view *view, u32 limit);
u32 render_hits(FILE *out, const struct trace_view *view, u32 limit);
u32 render_unusual(FILE *out, const struct trace_view *view, u32 limit);
u32 render_times(FILE *out, const struct trace_view *view, u32 limit);
u32 render_errors(FILE *out, const struct trace_view *view, u32 limit);
u32 render_drops(FILE *out, const struct trace_view *view, u32 limit);
u32 render_changes(FILE *out, const struct trace_view *view, u32 limit);
u32 render_layout(FILE *out, const struct trace_view *view, u32 limit);
u32 render_points(FILE *out, const struct trace_view *view, u32 limit);

#endif
