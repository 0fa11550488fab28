/* SPDX-License-Identifier: GPL-2.0-only */
/* One HTML file that needs no other, with the graph, the histogram and the tables. */
#ifndef KMAG_RENDER_HTML_PAGE_H
#define KMAG_RENDER_HTML_PAGE_H

#include "render/dot/dot.h"

void render_page(FILE *out, const struct graph_view *view, const struct dot_graph *dot_graph,
		 const char *svg);

#endif
