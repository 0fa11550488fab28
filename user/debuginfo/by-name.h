/* SPDX-License-Identifier: GPL-2.0-only */
/* The join by name, for traces that hold no addresses. */
#ifndef KMAG_DEBUGINFO_BY_NAME_H
#define KMAG_DEBUGINFO_BY_NAME_H

#include "debuginfo/file.h"

/* What could not be placed. */
struct doubts {
	string_list ambiguous; /* each with its files */
	string_list absent;
};

static inline bool needs_place(const struct function *function, u32 object)
{
	return function->entry.object == object && function->entry.offset == UNPLACED &&
	       !(function->traits & FUNCTION_RESOLVED);
}

bool names_fit(struct debug_file *file, const struct profile *profile, u32 object);
void names_place(struct profile *profile, u32 object, struct debug_file *file,
		 struct doubts *doubts);
void names_give_up(struct profile *profile, u32 object, struct doubts *doubts);
void doubts_tell(struct doubts *doubts, struct profile *profile);

#endif
