/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of one source directory and the calls between them, as a graph with a view, so that
 * the same code can draw it. A node's name is "net/ipv4/" for a directory, a path for a file,
 * and "[module]" for code whose place in the source tree is unknown.
 */
#ifndef KMAG_LAYOUT_OVERVIEW_H
#define KMAG_LAYOUT_OVERVIEW_H

#include "layout/picture.h"

struct overview {
	const char *dir; /* with a slash at its end, or "" for the whole tree */
	struct graph graph;
	struct graph_view view; /* the parts within @dir are selected and listed */
	index_list nr_functions; /* of each part */
};

int overview_compose(struct overview *overview, const struct graph_view *view, const char *dir);
void overview_picture(struct picture *picture, const struct overview *overview, u32 budget);
void overview_free(struct overview *overview);

#endif
