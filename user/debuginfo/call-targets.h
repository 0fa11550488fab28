/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds what each call site calls and where each function jumps to, from which graph/tail-calls.c
 * works out the true callers. Also adds the functions that may have run uncounted between those
 * that were counted.
 */
#ifndef KMAG_DEBUGINFO_CALL_TARGETS_H
#define KMAG_DEBUGINFO_CALL_TARGETS_H

#include "debuginfo/debug-file.h"

/*
 * @files has the debug file of each of the profile's objects, or NULL. With @all_calls, call sites
 * that never ran are added too.
 */
void resolve_call_targets(struct profile *profile, struct debug_file **files, bool all_calls);
void resolve_idle_targets(struct profile *profile, struct debug_file **files,
			  const index_list *functions);

#endif
