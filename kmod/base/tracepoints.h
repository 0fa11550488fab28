/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaches probes to tracepoints by name, since those that kmag needs are not exported. */
#ifndef KMAG_BASE_TRACEPOINTS_H
#define KMAG_BASE_TRACEPOINTS_H

#include <linux/tracepoint.h>

/* A set of attached probes. A zeroed set is empty. */
struct kmag_tracepoints {
	unsigned int nr;
	struct kmag_tracepoint_probe {
		struct tracepoint *tracepoint;
		void *func;
		void *data;
	} at[24];
};

/*
 * Attach @func and add it to @set. The build fails unless @func has exactly the prototype that
 * the tracepoint's header gives. After an error, the caller still detaches the set.
 */
#define kmag_tracepoint_attach(set, tracepoint, func, data) \
	(check_trace_callback_type_##tracepoint(func),      \
	 __kmag_tracepoint_attach(set, #tracepoint, func, data))

int __kmag_tracepoint_attach(struct kmag_tracepoints *set, const char *name, void *func,
			     void *data);
void kmag_tracepoints_detach(struct kmag_tracepoints *set);

#endif
