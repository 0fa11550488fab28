/* SPDX-License-Identifier: GPL-2.0-only */
/* The font, the colours and the labels that all pictures share. */
#ifndef KMAG_RENDER_STYLE_H
#define KMAG_RENDER_STYLE_H

#include <stdio.h>

#include "graph/graph.h"

#define FONT "DejaVu Sans"
#define COLOR_TEXT "#1c1c1c"
#define COLOR_QUIET "#5f6368"
#define COLOR_LOSS "#b3261e"

/* Maps weights to a heat from 0 to 1, on a logarithmic scale. */
struct heat_scale {
	u64 least, most;
};

void heat_include(struct heat_scale *scale, u64 weight);
double heat_of(const struct heat_scale *scale, u64 weight);
u32 heat_color(double heat);
const char *node_origin(const struct node *node);
void xml_text(FILE *out, const char *text);

#endif
