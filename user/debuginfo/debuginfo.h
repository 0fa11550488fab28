/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Joins a profile with the debug files of its kernel and modules, which gives its functions and
 * call sites their source positions. Only this folder uses libdw.
 */
#ifndef KMAG_DEBUGINFO_DEBUGINFO_H
#define KMAG_DEBUGINFO_DEBUGINFO_H

#include "model/profile.h"

/* Where to look for debug files. A zeroed struct means the standard directories. */
struct debug_search {
	const char *vmlinux;
	string_list dirs;
	string_list module_files; /* these are tried first */
};

/* Which files to read for a profile's objects. */
enum visit_flags {
	VISIT_VMLINUX = BIT(0), /* and not only the modules */
	VISIT_CODE_FILES = BIT(1), /* where there is no DWARF */
};

struct mapped_function {
	const char *name;
	const char *file;
	struct location entry;
	const char *build_id; /* of the function's debug file, or NULL */
	const char *aliases; /* as in struct function */
	bool from_code; /* @file was worked out without DWARF, and may be a directory */
};

typedef VEC(struct mapped_function) function_map;

const char *module_name_of(const char *path);
const char *module_build_id(const char *path);

int debuginfo_resolve(struct profile *profile, const struct debug_search *search, bool all_calls,
		      const char **missing);
void debuginfo_resolve_idle(struct profile *profile, const struct debug_search *search,
			    const index_list *functions);

/* These list every function in order of address: of one file, or of a profile's objects. */
int debuginfo_map_file(const char *path, function_map *map);
int debuginfo_map(const struct profile *profile, const struct debug_search *search, u32 visit_flags,
		  function_map *map);
bool debuginfo_symbols(const struct profile *profile, const struct debug_search *search,
		       function_map *map);

#endif
