/* SPDX-License-Identifier: GPL-2.0-only */
/* The join of a profile with debug files. Only this folder knows libdw. */
#ifndef KMAG_DEBUGINFO_DEBUGINFO_H
#define KMAG_DEBUGINFO_DEBUGINFO_H

#include "model/profile.h"

/* Where to look. If zeroed, in the usual places. */
struct debug_search {
	const char *vmlinux;
	string_list dirs;
};

struct mapped_function {
	const char *name;
	const char *file;
	struct location entry;
	const char *build_id; /* of its debug file, or NULL */
};

typedef VEC(struct mapped_function) function_map;

int debuginfo_resolve(struct profile *profile, const struct debug_search *search, bool all_calls,
		      const char **missing);

/* Every function, in the order of the code: of one file, or of a profile's objects. */
int debuginfo_map_file(const char *path, function_map *map);
int debuginfo_map(const struct profile *profile, const struct debug_search *search,
		  bool with_vmlinux, function_map *map);
bool debuginfo_symbols(const struct profile *profile, const struct debug_search *search,
		       function_map *map);

const char *debuginfo_find_vmlinux(const struct profile *profile,
				   const struct debug_search *search);

#endif
