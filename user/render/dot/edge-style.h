/* SPDX-License-Identifier: GPL-2.0-only */
/* How each kind of arrow looks in a call graph, and what the legend says of it. */
#ifndef KMAG_RENDER_DOT_EDGE_STYLE_H
#define KMAG_RENDER_DOT_EDGE_STYLE_H

#include "layout/picture.h"

struct edge_style {
	u32 kinds; /* any of which gives this look */
	const char *color;
	const char *attributes; /* for dot */
	const char *word; /* beside an arrow within a stack */
	const char *sample; /* in the legend */
	const char *meaning;
};

/* Ends with one without a colour. */
extern const struct edge_style edge_styles[];

const struct edge_style *edge_style_of(const struct graph *graph,
				       const struct drawn_edge *drawn_edge);

#endif
