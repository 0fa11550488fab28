/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RENDER_HTML_PAGE_H
#define KMAG_RENDER_HTML_PAGE_H

#include "render/dot/dot.h"

void render_page(FILE *out, const struct graph *graph, const struct dot_graph *dot_graph,
		 const char *svg);

#endif
