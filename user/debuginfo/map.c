// SPDX-License-Identifier: GPL-2.0-only
/* All the functions of a debug file, whether they ran or not. */
#include "debuginfo/find.h"
#include "debuginfo/walk.h"
#include "util/error.h"
#include "util/intern.h"

static void map_file(const struct debug_file *file, u32 object, function_map *map)
{
	query_list queries = {};

	for (u32 i = 0; i < file->symbols.nr; i++)
		if (file->symbols.at[i].size)
			vec_push(&queries, { .address = file->symbols.at[i].address, .id = i });

	walk_debug_file(file, &queries);
	vec_for_each(query, &queries) {
		struct location entry = { .object = object };

		if (query->frames.nr && query->frames.at->defined.file &&
		    debug_file_locate(file, query->address, &entry))
			vec_push(map, { intern(file->symbols.at[query->id].name),
					query->frames.at->defined.file, entry });
	}
	queries_free(&queries);
}

int debuginfo_map_file(const char *path, function_map *map)
{
	struct debug_link link;
	struct debug_file *file = debug_file_open(path, &link);

	if (!file)
		return -1;
	map_file(file, 0, map);
	debug_file_close(file);
	return 0;
}

static int no_vmlinux(const struct finder *finder)
{
	return finder->search->vmlinux ? -1 : fail("%s", finder_no_vmlinux(finder));
}

/* Fails without vmlinux's debug file; for modules it notes. */
int debuginfo_map(const struct profile *profile, const struct debug_search *search,
		  bool with_vmlinux, function_map *map)
{
	string_list lacking = {};
	struct finder finder;
	int err = 0;

	finder_init(&finder, search, profile);
	for (u32 i = 0; i < profile->objects.nr && !err; i++) {
		const struct object *object = &profile->objects.at[i];
		struct debug_file *file;

		if (object_is_vmlinux(object) && !with_vmlinux)
			continue;
		file = find_debug_file(&finder, profile, i);
		if (file)
			map_file(file, i, map);
		else if (object_is_vmlinux(object))
			err = no_vmlinux(&finder);
		else
			vec_push(&lacking, object->name);
		debug_file_close(file);
	}
	if (!err && lacking.nr)
		note("some functions are left out, because there is %s",
		     finder_no_modules(&finder, &lacking, NULL));
	vec_free(&lacking);
	finder_free(&finder);
	return err;
}

/* The path of the debug file of a profile's first object, its kernel, or NULL. */
const char *debuginfo_find_vmlinux(const struct profile *profile, const struct debug_search *search)
{
	const char *path = NULL;
	struct debug_file *file;
	struct finder finder;

	finder_init(&finder, search, profile);
	file = find_debug_file(&finder, profile, 0);
	if (file)
		path = intern(file->path);
	else
		no_vmlinux(&finder);
	debug_file_close(file);
	finder_free(&finder);
	return path;
}
