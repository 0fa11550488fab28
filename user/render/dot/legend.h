/* SPDX-License-Identifier: GPL-2.0-only */
/* How to read a picture, and what was cut from it. */
#ifndef KMAG_RENDER_DOT_LEGEND_H
#define KMAG_RENDER_DOT_LEGEND_H

#include "render/dot/edge-style.h"

struct legend {
	const char *boxes;
	VEC(const struct edge_style *) edge_styles; /* of the edges that are drawn */
	string_list cuts;
};

void legend_of_functions(struct legend *legend, const struct picture *picture);

void legend_of_parts(struct legend *legend, const struct picture *picture, const char *dir);
void legend_free(struct legend *legend);

#endif
