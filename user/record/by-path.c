// SPDX-License-Identifier: GPL-2.0-only
#include "model/match.h"
#include "record/by-path.h"
#include "record/identity.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/outfile.h"
#include "util/text.h"

int by_path_fail(const struct hook_filter *filter)
{
	const string_list *patterns = filter->paths.nr ? &filter->paths : &filter->functions;

	return fail(
		"no function that can be hooked has a source path that matches '%s'; kmag symmap lists the paths",
		join(patterns->nr ? patterns : &filter->exclude, ","));
}

static struct function_id mapped_id(const struct mapped_function *function)
{
	return (struct function_id){ function->name, .file = function->file,
				     .aliases = function->aliases };
}

/* Fails if a NAME@FILE of @patterns is not in @map. */
static int check_files(const function_map *map, const string_list *patterns)
{
	vec_for_each(pattern, patterns) {
		bool found = !strchr(*pattern, '@');

		for (u32 i = 0; !found && i < map->nr; i++)
			found = one_pattern_matches(*pattern, mapped_id(&map->at[i]));
		if (!found)
			return fail("no function matches '%s'; kmag symmap lists the source files",
				    *pattern);
	}
	return 0;
}

static void note_idle_paths(const function_map *map, const struct hook_filter *filter)
{
	vec_for_each(path, &filter->paths) {
		bool found = false;

		for (u32 i = 0; !found && i < map->nr; i++)
			found = path_matches(&(string_list){ path, 1 }, map->at[i].file) &&
				hook_filter_may_have(filter, mapped_id(&map->at[i]));
		if (!found)
			note("--filter %s hooks nothing: no function that is chosen has such a path",
			     *path);
	}
}

/* Searches the objects of @kernel. Fails if no function matches. */
int by_path_find(located_list *list, const struct profile *kernel, bool with_vmlinux,
		 const struct hook_filter *filter, const struct debug_search *search)
{
	__autofree function_map map = {};

	if (debuginfo_map(kernel, search, VISIT_CODE_FILES | (with_vmlinux ? VISIT_VMLINUX : 0),
			  &map))
		return fail("%s needs source files, but there is %s",
			    filter->paths.nr ? "--filter" : "NAME@FILE", last_error());
	if (check_files(&map, &filter->functions) || check_files(&map, &filter->exclude))
		return -1;
	vec_for_each(function, &map)
		if (!function->entry.init && hook_filter_has_source(filter, mapped_id(function)))
			vec_push(list,
				 { function->name, kernel->objects.at[function->entry.object].name,
				   function->entry.offset, function->build_id ?: NO_BUILD_ID,
				   function->from_code });
	if (!list->nr)
		return by_path_fail(filter);
	if (filter->paths.nr > 1)
		note_idle_paths(&map, filter);
	return 0;
}

int by_path_write(const located_list *list, const char *path)
{
	struct outfile file;

	if (outfile_open(&file, path, OUTFILE_INTERNAL))
		return -1;
	vec_for_each(function, list)
		fprintf(file.stream, "%s %s %lld %s %d\n", function->name, function->module,
			(long long)function->offset, function->build_id, function->from_code);
	return outfile_commit(&file);
}

/* The host could choose debug files only by release and name, so the guest checks build ids. */
static int check_builds(const located_list *list)
{
	__cleanup(profile_free) struct profile expected = {};
	__autofree index_list objects = {};
	const char *running_id;
	u32 id;

	vec_for_each(function, list) {
		id = profile_object(&expected, function->module, 1);
		expected.objects.at[id].build_id = function->build_id;
		vec_push(&objects, id);
	}
	id = find_build_mismatch(&expected, &objects, &running_id);
	if (!expected.objects.at || id == NONE)
		return 0;
	return fail(
		"--filter needs source files, but the debug file of %s is of another build (%s) than is running (%s); build the kernel again, or give --debug-dir DIR",
		expected.objects.at[id].name, expected.objects.at[id].build_id, running_id);
}

/* Reads a file from by_path_write(). Fails if it is for another build than is running. */
int by_path_read(located_list *list, const char *path)
{
	FILE *file = fopen(path, "re");
	char name[1024], module[256], offset[32], build_id[256], from_code;

	if (!file)
		return fail("cannot read %s: %m", path);
	while (fscanf(file, "%1023s %255s %31s %255s %c", name, module, offset, build_id,
		      &from_code) == 5)
		vec_push(list, { intern(name), intern(module), strtoll(offset, NULL, 10),
				 intern(build_id), from_code == '1' });
	fclose(file);
	return check_builds(list);
}
