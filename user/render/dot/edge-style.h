/* SPDX-License-Identifier: GPL-2.0-only */
/* How each kind of edge looks in a call graph, and what the legend says of it. */
#ifndef KMAG_RENDER_DOT_EDGE_STYLE_H
#define KMAG_RENDER_DOT_EDGE_STYLE_H

#include "layout/picture.h"

struct edge_style {
	u32 kinds; /* an edge with any of these has this style */
	const char *color;
	const char *attributes; /* for dot */
	const char *word; /* beside an edge within a stack of nodes */
	const char *sample; /* in the legend */
	const char *meaning;
};

/* Ends with a zeroed item. */
extern const struct edge_style edge_styles[];

const struct edge_style *edge_style_of(const struct graph *graph, const struct drawn_edge *drawn);

#endif
