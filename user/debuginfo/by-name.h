/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Locates functions by name, for the output of other tracers, which has no addresses. Each
 * function gets the address of its symbol, and is then resolved by address like any other.
 */
#ifndef KMAG_DEBUGINFO_BY_NAME_H
#define KMAG_DEBUGINFO_BY_NAME_H

#include "debuginfo/debug-file.h"

/* The names that could not be located. */
struct unresolved_names {
	string_list ambiguous; /* each followed by the source files that define it */
	string_list absent;
};

/* Is @function in @object, and still waiting for its address? */
static inline bool needs_location(const struct function *function, u32 object)
{
	return function->entry.object == object && function->entry.offset == UNLOCATED &&
	       !(function->traits & FUNCTION_RESOLVED);
}

void names_locate(struct profile *profile, u32 object, struct debug_file *file,
		  struct unresolved_names *unresolved);
void names_give_up(struct profile *profile, u32 object, struct unresolved_names *unresolved);
void unresolved_names_warn(struct unresolved_names *unresolved, struct profile *profile);

#endif
