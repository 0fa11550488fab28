/* SPDX-License-Identifier: GPL-2.0-only */
/* Draws each kind of picture, from the selected graph to the finished file. */
#ifndef KMAG_RENDER_DRAW_H
#define KMAG_RENDER_DRAW_H

#include "render/dot/dot.h"
#include "render/html/flame-zoom.h"
#include "render/image.h"
#include "report/comparison.h"
#include "trace/trace-view.h"

/* A way to frame the functions of a call graph in groups. */
struct clustering {
	const char *name;
	node_group_fn *group;
};

/* Ends with a NULL name. */
extern const struct clustering clusterings[];

/* Zeroed options give the default pictures. */
struct draw_options {
	/* The call graph. */
	u32 nodes;
	const struct clustering *clustering;

	string_list callers, callees; /* functions whose callers, or callees, are added */
	const char *overview; /* a directory, whose parts are drawn in place of functions */
	bool plain_neighbours; /* no box around functions outside the selection */

	u32 bars; /* functions in a histogram */
	struct flame_options flame;
	struct focus focus; /* for the pictures of a trace */
};

int dot_graph_compose(struct dot_graph *dot_graph, const struct comparison *comparison,
		      const struct draw_options *options);
struct image embedded_image(const struct draw_options *options);
int dot_graph_lay_out(const struct dot_graph *dot_graph, struct image *image, char **svg);

int prepare_image(struct image *image, enum image_tool tool, const char *path);

/* Draws into @image, after comparison_select(). */
typedef int draw_fn(struct image *image, const struct comparison *comparison,
		    const struct draw_options *options);

draw_fn draw_graph, draw_histogram, draw_timeline, draw_flame, draw_latency, draw_history;
bool has_histogram(const struct graph_view *view);

#endif
