/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds the callers or the callees of some functions to a picture, beyond its budget. */
#ifndef KMAG_LAYOUT_NEIGHBOURS_H
#define KMAG_LAYOUT_NEIGHBOURS_H

#include "layout/picture.h"

/* @view is the picture's. The functions become selected in it, and it gets remarks on them. */
void picture_add_neighbours(struct picture *picture, struct graph_view *view,
			    const string_list *globs, bool callees);

#endif
