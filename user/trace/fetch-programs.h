/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns a plan into the module's probe points and fetch programs. A function's entry stores its
 * available variables, and its return stores its result. Both then store the spans of each object.
 * A hit of a source line stores its variables and its stack.
 */
#ifndef KMAG_TRACE_FETCH_PROGRAMS_H
#define KMAG_TRACE_FETCH_PROGRAMS_H

#include "model/profile.h"

/* A range of bytes in the traced struct that holds captured members. */
struct byte_span {
	u32 offset, size;
};

struct fetch_programs {
	VEC(struct byte_span) spans;
	index_list ids; /* for the points of all batches so far, their indexes in the plan */

	/* The latest batch. */
	VEC(struct kmag_point_setup) points;
	VEC(struct kmag_op) ops;
};

void programs_init(struct fetch_programs *programs, const struct trace *trace);
int programs_make_batch(struct fetch_programs *programs, const struct profile *profile,
			const u32 *ids, u32 nr);
void programs_free(struct fetch_programs *programs);

static inline bool is_put_on_entry(const struct variable *variable)
{
	return !variable->absent && !is_result(variable) && variable->role != ROLE_CONDITION;
}

#endif
