/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the functions that --filter chooses by their source path. A guest would read debug files
 * slowly, so its host finds the functions and passes them in a file.
 */
#ifndef KMAG_RECORD_BY_PATH_H
#define KMAG_RECORD_BY_PATH_H

#include "debuginfo/debuginfo.h"
#include "model/hook-filter.h"

#define NO_BUILD_ID "-"

struct located_function {
	const char *name;
	const char *module;
	s64 offset; /* as in struct location */
	const char *build_id; /* the build that @offset is valid for, or NO_BUILD_ID if unknown */
	bool from_code; /* as in struct mapped_function */
};

typedef VEC(struct located_function) located_list;

int by_path_find(located_list *list, const struct profile *kernel, bool with_vmlinux,
		 const struct hook_filter *filter, const struct debug_search *search);
int by_path_fail(const struct hook_filter *filter);
int by_path_write(const located_list *list, const char *path);
int by_path_read(located_list *list, const char *path);

#endif
