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
	VEC(struct kmag_point_setup) points;
	index_list ids; /* for each of @points, its index in the plan */
	VEC(struct kmag_op) ops;
	VEC(struct byte_span) spans;
};

int programs_make(struct fetch_programs *programs, struct profile *profile);
void programs_free(struct fetch_programs *programs);

static inline bool is_put_on_entry(const struct variable *variable)
{
	return !variable->absent &&
	       (variable->role == ROLE_VARIABLE || variable->role == ROLE_OBJECT);
}

#endif
