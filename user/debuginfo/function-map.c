// SPDX-License-Identifier: GPL-2.0-only
/* Lists all the functions in debug files, whether or not they ran. */
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "debuginfo/visit-files.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"

static int map_file(struct debug_file *file, u32 object, void *context)
{
	function_map *map = context;
	__cleanup(queries_free) query_list queries = {};

	for (u32 i = 0; i < file->symbols.nr; i++)
		if (file->symbols.at[i].size)
			vec_push(&queries, { .address = file->symbols.at[i].address, .id = i });

	run_queries(file, &queries);
	vec_for_each(query, &queries) {
		const struct elf_symbol *symbol = &file->symbols.at[query->id];
		struct location entry = { .object = object };

		if (query->frames.nr && query->frames.at->defined.file &&
		    debug_file_locate(file, query->address, &entry))
			vec_push(map, { intern(symbol->name), query->frames.at->defined.file, entry,
					file->build_id,
					debug_file_aliases(file, symbol->address, symbol->name),
					!file->dwarf });
	}
	return 0;
}

int debuginfo_map_file(const char *path, function_map *map)
{
	struct debug_link link;
	struct debug_file *file = debug_file_open(path, &link);
	int err = file && file->dwarf ? map_file(file, 0, map) : -1;

	debug_file_close(file);
	return err;
}

/* Fails if the file of vmlinux is missing. A missing module's file only causes a note. */
int debuginfo_map(const struct profile *profile, const struct debug_search *search, u32 flags,
		  function_map *map)
{
	struct missing_files missing;

	if (visit_debug_files(profile, search, flags, map_file, map, &missing))
		return -1;
	if (missing.any)
		note("some functions are left out, because there is %s", missing.any);
	return 0;
}

static int list_symbols(struct debug_file *file, u32 object, void *context)
{
	function_map *map = context;

	vec_for_each(symbol, &file->symbols)
		vec_push(map, { intern(symbol->name), .entry.object = object });
	return 0;
}

/*
 * Lists only names and objects, from the symbol tables. Returns whether every object had a debug
 * file.
 */
bool debuginfo_symbols(const struct profile *profile, const struct debug_search *search,
		       function_map *map)
{
	struct missing_files missing;

	return !visit_debug_files(profile, search, VISIT_VMLINUX, list_symbols, map, &missing) &&
	       !missing.any;
}
