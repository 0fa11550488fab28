/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds the callers or the callees of some functions to a picture, beyond its budget. */
#ifndef KMAG_LAYOUT_NEIGHBOURS_H
#define KMAG_LAYOUT_NEIGHBOURS_H

#include "layout/picture.h"

void picture_expand(struct picture *picture, struct graph *graph, const string_list *globs,
		    bool down);

#endif
