/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_CALLS_H
#define KMAG_DEBUGINFO_CALLS_H

#include "debuginfo/file.h"

/* @files has an item for each object of the profile, which may be NULL. */
void calls_resolve(struct profile *profile, struct debug_file **files, bool all_calls);

#endif
