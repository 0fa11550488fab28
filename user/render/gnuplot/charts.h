/* SPDX-License-Identifier: GPL-2.0-only */
/* The charts, as scripts for gnuplot. @format chooses gnuplot's terminal. */
#ifndef KMAG_RENDER_GNUPLOT_CHARTS_H
#define KMAG_RENDER_GNUPLOT_CHARTS_H

#include "render/image.h"
#include "report/timeline.h"
#include "trace/trace-view.h"

void render_histogram(FILE *out, const struct graph_view *view, u32 nr_bars,
		      enum image_format format);
void render_timeline(FILE *out, const struct timeline *timeline, enum image_format format);

/* These write nothing if no call has returned, or no member has changed. */
void render_latency(FILE *out, const struct trace_view *view, u32 limit, enum image_format format);
void render_history(FILE *out, const struct trace_view *view, enum image_format format);

#endif
