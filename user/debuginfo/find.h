/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_FIND_H
#define KMAG_DEBUGINFO_FIND_H

#include "debuginfo/debuginfo.h"
#include "debuginfo/file.h"

/* The search for the debug files of one kernel and its modules. */
struct finder {
	const struct debug_search *search;
	const char *release;
	bool guesses; /* the release is the running kernel's, for lack of the recording's */
	string_list tried; /* for the latest object */
	const char *rejected; /* why the first file that was there would not do */

	string_list roots;
	string_list module_dirs;
	u32 nr_listed; /* of @module_dirs, whose files are in @module_files */
	string_list module_files;
};

void finder_init(struct finder *finder, const struct debug_search *search,
		 const struct profile *profile);
void finder_free(struct finder *finder);
struct debug_file *find_debug_file(struct finder *finder, const struct profile *profile,
				   u32 object);
const char *finder_module_file(struct finder *finder, u32 index);
const char *module_name_of(const char *path);

/* These complete "there is...". */
const char *finder_no_vmlinux(const struct finder *finder);
const char *finder_no_modules(const struct finder *finder, const string_list *names,
			      const char *rejected);

/* @file is open only during the call. */
typedef int debug_file_fn(struct debug_file *file, u32 object, void *context);

int visit_debug_files(const struct profile *profile, const struct debug_search *search,
		      bool with_vmlinux, debug_file_fn *visit, void *context, const char **missing);

#endif
