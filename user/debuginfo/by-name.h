/* SPDX-License-Identifier: GPL-2.0-only */
/* The join by name, for traces that hold no addresses. */
#ifndef KMAG_DEBUGINFO_BY_NAME_H
#define KMAG_DEBUGINFO_BY_NAME_H

#include "debuginfo/debug-file.h"

/* What could not be placed. */
struct unresolved_names {
	string_list ambiguous; /* each with its files */
	string_list absent;
};

static inline bool needs_location(const struct function *function, u32 object)
{
	return function->entry.object == object && function->entry.offset == UNPLACED &&
	       !(function->traits & FUNCTION_RESOLVED);
}

void names_locate(struct profile *profile, u32 object, struct debug_file *file,
		  struct unresolved_names *unresolved);
void names_give_up(struct profile *profile, u32 object, struct unresolved_names *unresolved);
void unresolved_names_warn(struct unresolved_names *unresolved, struct profile *profile);

#endif
