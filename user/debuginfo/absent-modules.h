/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording names only the modules that ran. These add others to it, from the files on disk. */
#ifndef KMAG_DEBUGINFO_ABSENT_MODULES_H
#define KMAG_DEBUGINFO_ABSENT_MODULES_H

#include "debuginfo/debug-finder.h"

void add_modules_named(struct profile *profile, struct debug_finder *finder,
		       const string_list *globs);
void add_modules_built_from(struct profile *profile, struct debug_finder *finder,
			    const string_list *sources);

#endif
