/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Searches for debug files in the directories where distributions, build trees and
 * scripts/kernel.sh keep them.
 */
#ifndef KMAG_DEBUGINFO_DEBUG_FINDER_H
#define KMAG_DEBUGINFO_DEBUG_FINDER_H

#include "debuginfo/debug-file.h"
#include "debuginfo/debuginfo.h"

/* The state of the search for the debug files of one kernel and its modules. */
struct debug_finder {
	const struct debug_search *search;
	const char *release;
	bool release_is_guessed; /* the recording names none, so @release is this machine's */
	string_list tried; /* the paths tried for the latest object */
	const char *rejected; /* why the first file that was found failed verification */

	string_list roots;
	string_list module_dirs;
	u32 nr_listed; /* how many of @module_dirs have their files in @module_files */
	string_list module_files;
};

void finder_init(struct debug_finder *finder, const struct debug_search *search,
		 const struct profile *profile);
void finder_free(struct debug_finder *finder);
struct debug_file *find_debug_file(struct debug_finder *finder, const struct profile *profile,
				   u32 object);
struct debug_file *find_debug_or_code_file(struct debug_finder *finder,
					   const struct profile *profile, u32 object);
const char *finder_module_file(struct debug_finder *finder, u32 index);
const char *debug_package(const char *release);

/* These describe the missing files, in words that can follow "there is". */
const char *finder_no_vmlinux(const struct debug_finder *finder);
const char *finder_no_modules(const struct debug_finder *finder, const string_list *names,
			      const char *rejected);

#endif
