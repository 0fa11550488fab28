/* SPDX-License-Identifier: GPL-2.0-only */
/* Pictures, with their options, for the verbs that make them. */
#ifndef KMAG_RENDER_DRAW_H
#define KMAG_RENDER_DRAW_H

#include "render/dot/dot.h"
#include "render/image.h"
#include "report/comparison.h"

extern const struct option graph_options[];
extern const struct option histogram_options[];

void forget_drawing_options(void);

int dot_graph_compose(struct dot_graph *dot_graph, struct graph *graph);
int dot_graph_lay_out(const struct dot_graph *dot_graph, char **svg);

int prepare_image(struct image *image, enum image_tool tool, const char *path);

typedef int draw_fn(struct image *image, const struct comparison *comparison);

draw_fn draw_graph, draw_histogram, draw_timeline, draw_flame, draw_latency, draw_history;
bool has_histogram(const struct graph *graph);

#endif
