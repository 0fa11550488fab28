/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ends a trace's objects when they are freed. The next object at the same address gets a new
 * number, and what the allocator wrote in between is no change of either.
 */
#ifndef KMAG_MODEL_OBJECT_LIVES_H
#define KMAG_MODEL_OBJECT_LIVES_H

#include "model/trace.h"

/* The module's report that the slab allocator handled the address that has the number @object. */
struct slab_report {
	u64 ns;
	u64 object;
	bool is_reuse; /* it was allocated, so it must have been freed at some earlier time */
};

typedef VEC(struct slab_report) slab_report_list;

/* Goes by @reports, and by the trace's calls of the functions that free memory. Idempotent. */
void trace_end_objects(struct trace *trace, const slab_report_list *reports);

#endif
