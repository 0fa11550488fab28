/* SPDX-License-Identifier: GPL-2.0-only */
/* What all pictures share. */
#ifndef KMAG_RENDER_STYLE_H
#define KMAG_RENDER_STYLE_H

#include <stdio.h>

#include "graph/graph.h"

#define FONT "DejaVu Sans"
#define COLOR_TEXT "#1c1c1c"
#define COLOR_QUIET "#5f6368"
#define COLOR_LOSS "#b3261e"

/* Counts on a logarithmic scale from 0 to 1. */
struct heat_scale {
	u64 least, most;
};

void heat_include(struct heat_scale *scale, u64 calls);
double heat_of(const struct heat_scale *scale, u64 calls);
u32 heat_color(double heat);
const char *node_origin(const struct node *node);
void xml_text(FILE *out, const char *text);

#endif
