/* SPDX-License-Identifier: GPL-2.0-only */
/* A graph weighed by the time of its chains, in place of their calls. */
#ifndef KMAG_GRAPH_WEIGHTS_H
#define KMAG_GRAPH_WEIGHTS_H

#include "layout/picture.h"

/* In and beneath each node and link, with a recursion counted once. A zeroed one has none. */
struct graph_times {
	u64 *node_ns, *edge_ns;
};

/* As picture_compose(). The caller frees @times, also after a failure. */
int picture_by_time(struct picture *picture, struct graph_times *times, struct graph *graph,
		    u32 budget);
void graph_times_free(struct graph_times *times);

#endif
