/* SPDX-License-Identifier: GPL-2.0-only */
/* How the user's patterns match functions, modules and source paths. */
#ifndef KMAG_MODEL_MATCH_H
#define KMAG_MODEL_MATCH_H

#include "util/base.h"

/* What a pattern can ask of a function. */
struct function_id {
	const char *name;
	const char *module; /* NULL for code outside vmlinux and the modules */
	const char *file; /* or NULL */
	const char *aliases; /* the other symbols at its address, as "a,b"; or NULL */
};

bool function_id_matches(const string_list *patterns, struct function_id function);
bool one_pattern_matches(const char *pattern, struct function_id function);
bool function_may_match(const string_list *patterns, struct function_id function);
bool patterns_name_a_file(const string_list *patterns);
const char *pattern_glob(const char *pattern);

bool function_matches(const string_list *globs, const char *name);
bool syscall_alias_matches(const string_list *globs, const char *name);
bool names_padding(const char *symbol);
bool module_matches(const string_list *globs, const char *name);
bool path_matches(const string_list *patterns, const char *file);

#endif
