/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RENDER_DOT_STACKING_H
#define KMAG_RENDER_DOT_STACKING_H

#include "render/render.h"

struct stacking {
	u32 top; /* the first node of the stack, or NONE for a node on its own */
	const struct drawn_edge *down; /* to the next one, or NULL */
};

struct stacking *plan_stacking(const struct picture *picture, cluster_fn *cluster, bool compact);

#endif
