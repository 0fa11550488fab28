// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <kmag/syscall-aliases.h>

#include "model/match.h"
#include "model/profile.h"
#include "util/intern.h"
#include "util/text.h"

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[") != NULL;
}

static const char *skip_root(const char *path)
{
	path = skip_prefix(path, "./") ?: path;
	return path + strspn(path, "/");
}

/* Is @file the path @place, or in that directory? Both start at the root of the tree. */
static bool lies_in(const char *place, const char *file)
{
	const char *rest = skip_prefix(skip_root(file), skip_root(place));

	return rest && (!*rest || *rest == '/' || has_suffix(place, "/"));
}

static bool one_path_matches(const char *pattern, const char *file)
{
	if (skip_prefix(pattern, "./"))
		return lies_in(pattern, file);
	file = skip_root(file);
	if (is_glob(pattern))
		return fnmatch(skip_root(pattern), file, 0) == 0;
	return strstr(file, pattern) || skip_prefix(file, skip_root(pattern));
}

bool path_matches(const string_list *patterns, const char *file)
{
	vec_for_each(pattern, patterns)
		if (one_path_matches(*pattern, file))
			return true;
	return false;
}

static bool any_glob_matches(const string_list *globs, const char *name)
{
	vec_for_each(glob, globs)
		if (streq(*glob, name) || fnmatch(*glob, name, 0) == 0)
			return true;
	return false;
}

/* Do @globs match another name of the system call @name? */
bool syscall_alias_matches(const string_list *globs, const char *name)
{
	if (!skip_prefix(name, "__") || !strstr(name, "_sys_"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(kmag_syscall_aliases); i++) {
		const char *const *names = kmag_syscall_aliases[i];
		bool is_this = false, matches = false;

		for (int j = 0; j < KMAG_SYSCALL_NAMES; j++)
			is_this |= streq(names[j], name);
		for (int j = 0; is_this && j < KMAG_SYSCALL_NAMES; j++)
			matches |= any_glob_matches(globs, names[j]);
		if (is_this)
			return matches;
	}
	return false;
}

/* The bytes before a function have a symbol of their own. With CFI, they hold its type's hash. */
bool names_padding(const char *symbol)
{
	return skip_prefix(symbol, "__pfx_") || skip_prefix(symbol, "__cfi_");
}

/* "f" also matches the compiler's clones, such as "f.isra.0". */
bool function_matches(const string_list *globs, const char *name)
{
	return any_glob_matches(globs, name) ||
	       (strchr(name, '.') && any_glob_matches(globs, source_name(name))) ||
	       syscall_alias_matches(globs, name);
}

static bool any_name_matches(const string_list *globs, struct function_id function)
{
	for (const char *at = function.aliases; at && *at; at += *at == ',') {
		size_t len = strcspn(at, ",");

		if (function_matches(globs, intern_len(at, len)))
			return true;
		at += len;
	}
	return function_matches(globs, function.name);
}

static bool is_defined_in(struct function_id function, const char *place)
{
	return function.file &&
	       (lies_in(place, function.file) || streq(place, path_base(function.file)));
}

/* A pattern is GLOB or GLOB@FILE. A name and a path can hold an "@" too, so each one is tried. */
bool function_id_matches(const string_list *patterns, struct function_id function)
{
	vec_for_each(pattern, patterns) {
		for (const char *at = *pattern; (at = strchr(at, '@')); at++) {
			const char *glob;

			if (!is_defined_in(function, at + 1))
				continue;
			glob = intern_len(*pattern, at - *pattern);
			if (any_name_matches(&(string_list){ &glob, 1 }, function))
				return true;
		}
	}
	return patterns->nr && any_name_matches(patterns, function);
}

bool one_pattern_matches(const char *pattern, struct function_id function)
{
	return function_id_matches(&(string_list){ &pattern, 1 }, function);
}

/* Return the GLOB of GLOB@FILE, for a pattern of a kernel function. Its name has no "@". */
const char *pattern_glob(const char *pattern)
{
	const char *at = strchr(pattern, '@');

	return at ? intern_len(pattern, at - pattern) : pattern;
}

bool patterns_name_a_file(const string_list *patterns)
{
	vec_for_each(pattern, patterns)
		if (strchr(*pattern, '@'))
			return true;
	return false;
}

/* Could @patterns match @function, whatever its file turns out to be? */
bool function_may_match(const string_list *patterns, struct function_id function)
{
	vec_for_each(pattern, patterns)
		if (one_pattern_matches(pattern_glob(*pattern), function))
			return true;
	return false;
}

/* The kernel spells the module "dm-crypt" as "dm_crypt". Both match. */
bool module_matches(const string_list *globs, const char *name)
{
	char *dashed = strreplace(xstrdup(name), '_', '-');
	bool matches = any_glob_matches(globs, name) || any_glob_matches(globs, dashed);

	free(dashed);
	return matches;
}
