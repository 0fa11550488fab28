// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <unistd.h>

#include "debuginfo/absent-modules.h"
#include "model/match.h"
#include "util/intern.h"
#include "util/text.h"

static void add_module(struct profile *profile, const char *path)
{
	profile_object(profile, module_name_of(path), 1);
}

/* The module files that @finder can find, with those of the current directory. */
static string_list list_module_files(struct debug_finder *finder)
{
	string_list paths = {};
	const char *path;
	glob_t here;

	if (!finder->search->dirs.nr && !glob("./*.ko", 0, NULL, &here)) {
		for (size_t i = 0; i < here.gl_pathc; i++)
			vec_push(&paths, intern(here.gl_pathv[i]));
		globfree(&here);
	}
	for (u32 i = 0; (path = finder_module_file(finder, i)); i++)
		vec_push(&paths, path);
	return paths;
}

void add_modules_named(struct profile *profile, struct debug_finder *finder,
		       const string_list *globs)
{
	__autofree string_list paths = list_module_files(finder);

	vec_for_each(path, &paths)
		if (module_matches(globs, module_name_of(*path)))
			add_module(profile, *path);
}

/* Adds the modules whose directory ends in @dir. Returns whether there are any. */
static bool add_modules_in(struct profile *profile, const string_list *paths, const char *dir)
{
	const char *tail = internf("/%s", dir);
	bool found = false;

	vec_for_each(path, paths) {
		if (has_suffix(path_dir(*path), tail)) {
			add_module(profile, *path);
			found = true;
		}
	}
	return found;
}

/*
 * Only its DWARF says what a module is built from, and there are thousands of modules. So this
 * takes those in the directory of a source file, or else in the nearest one above it. A module
 * from outside the tree lies beside its source, or has the name of one of its files.
 */
void add_modules_built_from(struct profile *profile, struct debug_finder *finder,
			    const string_list *sources)
{
	__autofree string_list paths = list_module_files(finder);

	vec_for_each(source, sources) {
		const char *base = path_base(*source), *dir = path_dir(*source);
		const char *name =
			module_name_of(internf("%.*s.ko", (int)strcspn(base, "."), base));

		while (strlen(dir) > 1 && !add_modules_in(profile, &paths, dir))
			dir = path_dir(dir);
		vec_for_each(path, &paths) {
			__autofree char *beside = xasprintf("%s/%s", path_dir(*path), base);

			if (module_name_of(*path) == name ||
			    (strlen(dir) <= 1 && !access(beside, F_OK)))
				add_module(profile, *path);
		}
	}
}
