/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stacks runs of calls within one column. The kernel's paths are 30 calls deep, and with a
 * column for each call a picture would be too wide to read.
 */
#ifndef KMAG_RENDER_DOT_STACKING_H
#define KMAG_RENDER_DOT_STACKING_H

#include "layout/picture.h"

struct stacking {
	u32 top; /* the first node of the stack, or NONE for a node on its own */
	const struct drawn_edge *down; /* the edge to the next node of the stack, or NULL */
};

struct stacking *plan_stacking(const struct picture *picture, node_group_fn *cluster, bool compact);

#endif
