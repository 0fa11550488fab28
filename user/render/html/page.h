/* SPDX-License-Identifier: GPL-2.0-only */
/* One HTML file that needs no other, with the graph, the histogram, the tables and a trace's calls. */
#ifndef KMAG_RENDER_HTML_PAGE_H
#define KMAG_RENDER_HTML_PAGE_H

#include "render/dot/dot.h"
#include "report/comparison.h"

bool render_page(FILE *out, const struct comparison *comparison, const struct dot_graph *dot_graph,
		 const char *svg);

#endif
