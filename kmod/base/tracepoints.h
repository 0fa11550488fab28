/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints, by name, since the ones that kmag needs are not exported. */
#ifndef KMAG_BASE_TRACEPOINTS_H
#define KMAG_BASE_TRACEPOINTS_H

#include <linux/tracepoint.h>

/* Those that are attached. A zeroed set is empty. */
struct kmag_tracepoints {
	unsigned int nr;
	struct kmag_tracepoint_probe {
		struct tracepoint *tracepoint;
		void *func;
		void *data;
	} at[16];
};

/*
 * @func must have the exact prototype that the tracepoint's header gives, or this does not
 * compile. kmag_tracepoints_detach() also cleans up after a failure.
 */
#define kmag_tracepoint_attach(set, tracepoint, func, data) \
	(check_trace_callback_type_##tracepoint(func),      \
	 __kmag_tracepoint_attach(set, #tracepoint, func, data))

int __kmag_tracepoint_attach(struct kmag_tracepoints *set, const char *name, void *func,
			     void *data);
void kmag_tracepoints_detach(struct kmag_tracepoints *set);

#endif
