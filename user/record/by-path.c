// SPDX-License-Identifier: GPL-2.0-only
#include "profile/select.h"
#include "record/by-path.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/outfile.h"
#include "util/text.h"

int by_path_fail(const string_list *paths)
{
	return fail(
		"no function that can be hooked has a source path that matches '%s'; kmag symmap lists the paths",
		join(paths, ","));
}

/* Among the objects of @kernel. Finding none is a failure. */
int by_path_find(placed_list *list, const struct profile *kernel, bool with_vmlinux,
		 const string_list *paths, const struct debug_search *search)
{
	function_map map = {};
	int err = debuginfo_map(kernel, search, with_vmlinux, &map);

	vec_for_each(function, &map)
		if (!function->entry.init && path_matches(paths, function->file))
			vec_push(list,
				 { function->name, kernel->objects.at[function->entry.object].name,
				   function->entry.offset });
	vec_free(&map);
	if (err)
		return fail("--filter needs source files, but there is %s", last_error());
	return list->nr ? 0 : by_path_fail(paths);
}

int by_path_write(const placed_list *list, const char *path)
{
	struct outfile file;

	if (outfile_open(&file, path, OUTFILE_INTERNAL))
		return -1;
	vec_for_each(function, list)
		fprintf(file.stream, "%s %s %lld\n", function->name, function->module,
			(long long)function->offset);
	return outfile_commit(&file);
}

int by_path_read(placed_list *list, const char *path)
{
	FILE *file = fopen(path, "re");
	char name[1024], module[256], offset[32];

	if (!file)
		return fail("cannot read %s: %m", path);
	while (fscanf(file, "%1023s %255s %31s", name, module, offset) == 3)
		vec_push(list, { intern(name), intern(module), strtoll(offset, NULL, 10) });
	fclose(file);
	return 0;
}
