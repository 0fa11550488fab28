/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a plan to the module's points and programs. An entry puts the variables that
 * are there, a return its result, and a hit its variables and its stack. Entries and
 * returns then put the spans of each object.
 */
#ifndef KMAG_TRACE_FETCH_PROGRAMS_H
#define KMAG_TRACE_FETCH_PROGRAMS_H

#include "model/profile.h"

/* Bytes of the traced struct that hold captured members. */
struct byte_span {
	u32 offset, size;
};

struct programs {
	VEC(struct kmag_point_setup) points;
	index_list ids; /* of each of those in the plan */
	VEC(struct kmag_op) ops;
	VEC(struct byte_span) spans;
};

int programs_make(struct programs *programs, struct profile *profile);
void programs_free(struct programs *programs);

static inline bool is_put_on_entry(const struct variable *variable)
{
	return !variable->absent &&
	       (variable->role == ROLE_VARIABLE || variable->role == ROLE_OBJECT);
}

#endif
