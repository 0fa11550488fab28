/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens the debug file of each object of a profile in turn, for a callback. */
#ifndef KMAG_DEBUGINFO_VISIT_FILES_H
#define KMAG_DEBUGINFO_VISIT_FILES_H

#include "debuginfo/debug-file.h"
#include "debuginfo/debuginfo.h"

/* @file is open only during the call. */
typedef int debug_file_fn(struct debug_file *file, u32 object, void *context);

/* Each member is NULL, or words that can follow "there is". */
struct missing_files {
	const char *any; /* for the objects that were not visited */
	const char *dwarf; /* for those whose code file was */
};

int visit_debug_files(const struct profile *profile, const struct debug_search *search, u32 flags,
		      debug_file_fn *visit, void *context, struct missing_files *missing);

#endif
