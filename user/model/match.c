// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "model/match.h"
#include "model/profile.h"
#include "util/text.h"

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[") != NULL;
}

bool path_matches(const string_list *patterns, const char *file)
{
	const char *inner = file + (*file == '/');

	vec_for_each(item, patterns) {
		/* A pattern may start with a slash, to match from the root of the tree. */
		const char *rooted = *item + (**item == '/');

		if (is_glob(*item) ? fnmatch(rooted, inner, 0) == 0 :
				     strstr(inner, *item) || skip_prefix(inner, rooted))
			return true;
	}
	return false;
}

/* For a function without a source path: is a pattern's last word in its name or its module's? */
bool path_guess_matches(const string_list *patterns, const char *name, const char *module)
{
	vec_for_each(item, patterns) {
		char *copy = xstrdup(*item), *rest = copy, *word, *last = NULL;
		bool matches;

		while ((word = strsep(&rest, "/*?[].")))
			if (strlen(word) > 1)
				last = word;
		matches = last &&
			  (strstr(name, last) || (!streq(module, VMLINUX) && strstr(module, last)));
		free(copy);
		if (matches)
			return true;
	}
	return false;
}

static bool any_glob_matches(const string_list *globs, const char *name)
{
	vec_for_each(glob, globs)
		if (streq(*glob, name) || fnmatch(*glob, name, 0) == 0)
			return true;
	return false;
}

/* "f" also matches the compiler's clones, such as "f.isra.0". */
bool function_matches(const string_list *globs, const char *name)
{
	return any_glob_matches(globs, name) ||
	       (strchr(name, '.') && any_glob_matches(globs, source_name(name)));
}

/* The kernel spells the module "dm-crypt" as "dm_crypt". Both match. */
bool module_matches(const string_list *globs, const char *name)
{
	char *dashed = strreplace(xstrdup(name), '_', '-');
	bool matches = any_glob_matches(globs, name) || any_glob_matches(globs, dashed);

	free(dashed);
	return matches;
}
