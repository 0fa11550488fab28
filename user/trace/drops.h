/* SPDX-License-Identifier: GPL-2.0-only */
/* The dropped packets of a trace, in groups of those that differ only in their time and length. */
#ifndef KMAG_TRACE_DROPS_H
#define KMAG_TRACE_DROPS_H

#include "trace/trace-view.h"

struct drop_group {
	u32 first; /* the hit of the first packet */
	u64 packets, bytes;
	const char *texts[DROP_LENGTH]; /* by drop_variable; "" for what the packets lack */
	call_frame_list frames; /* from the function that dropped them outwards */
};

typedef VEC(struct drop_group) drop_list;

/* In the order of their first packets. */
drop_list trace_drops(const struct trace_view *view);
void drops_free(drop_list *drops);

#endif
