// SPDX-License-Identifier: GPL-2.0-only
#include "import/symbol-map.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_PATH_LEN 512
#define MAX_LISTED 5

/* A function name of the profile, and the file that the map gives for it. */
struct mapped_name {
	const char *name;
	const char *file;
	bool is_ambiguous;
};

typedef VEC(struct mapped_name) mapped_names;

static int mapped_name_cmp(const void *left, const void *right)
{
	return strcmp(((const struct mapped_name *)left)->name,
		      ((const struct mapped_name *)right)->name);
}

/* @entries may hold a name twice. bsearch() then finds the same one each time. */
static struct mapped_name *find(const mapped_names *entries, const char *name)
{
	return entries->nr ? bsearch(&(struct mapped_name){ name }, entries->at, entries->nr,
				     sizeof(*entries->at), mapped_name_cmp) :
			     NULL;
}

/* kernel-magnifier's maps list declarations too, so a source file wins over a header. */
static void add_file(struct mapped_name *entry, const char *path)
{
	bool is_header = has_suffix(path, ".h");

	path += *path == '/';
	if (entry->file && is_header && !has_suffix(entry->file, ".h"))
		return;
	if (entry->file && is_header == has_suffix(entry->file, ".h"))
		entry->is_ambiguous |= !streq(entry->file, path);
	else
		entry->is_ambiguous = false;
	entry->file = intern(path);
}

static int read_entries(struct lines *lines, mapped_names *entries)
{
	bool any = false;
	char *line;
	int ret;

	while ((ret = lines_next(lines, &line)) > 0) {
		char *name = strsep(&line, "|");
		struct mapped_name *entry;

		if (!line || strlen(line) < 2 || strlen(line) > MAX_PATH_LEN || strchr(name, ' '))
			continue;
		any = true;
		entry = find(entries, name);
		if (entry)
			add_file(entry, line);
	}
	if (!ret && !any)
		return fail("%s has no lines of the form name|path; write it with: kmag symmap",
			    lines->name);
	return ret;
}

static void warn_of_ambiguity(struct profile *profile, const mapped_names *entries)
{
	__autofree string_list names = {};

	vec_for_each(entry, entries)
		if (entry->is_ambiguous)
			vec_push(&names, entry->name);
	if (names.nr)
		vec_push(
			&profile->warnings,
			internf("%u name%s ambiguous in the symbol map, whose last file was taken: %s",
				names.nr, names.nr == 1 ? " is" : "s are",
				join_some(&names, ", ", MAX_LISTED)));
}

/* Sets the source file of each kernel function that has not been resolved from a debug file. */
int read_symmap(struct lines *lines, struct profile *profile)
{
	__autofree mapped_names entries = {};
	int err;

	vec_for_each(function, &profile->functions) {
		if (function->entry.object == NONE || function->traits & FUNCTION_RESOLVED)
			continue;
		vec_push(&entries, { function->name });
		vec_push(&entries, { source_name(function->name) });
	}
	vec_sort(&entries, mapped_name_cmp);
	err = read_entries(lines, &entries);
	vec_for_each(function, &profile->functions) {
		if (err || function->entry.object == NONE || function->traits & FUNCTION_RESOLVED)
			continue;
		function->defined.file = find(&entries, function->name)->file ?:
						 find(&entries, source_name(function->name))->file;
		function->traits |= FUNCTION_RESOLVED | FUNCTION_RETURNS;
	}
	warn_of_ambiguity(profile, &entries);
	return err;
}
