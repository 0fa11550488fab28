// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <unistd.h>

#include "util/intern.h"
#include "util/own-paths.h"
#include "util/text.h"

/*
 * The Makefile sets these to the source tree and the program's path in it. They are empty in the
 * program that is installed.
 */
#ifndef KMAG_TREE
#define KMAG_TREE ""
#define KMAG_PROGRAM ""
#endif

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The cache of the guests' kernels. scripts/common.sh has the same rule. */
const char *cache_dir(void)
{
	if (setting("KMAG_CACHE"))
		return setting("KMAG_CACHE");
	if (setting("XDG_CACHE_HOME"))
		return internf("%s/kmag", setting("XDG_CACHE_HOME"));
	return internf("%s/.cache/kmag", setting("HOME") ?: "");
}

const char *temp_dir(void)
{
	return setting("TMPDIR") ?: "/tmp";
}

const char *own_path(void)
{
	__autofree char *path = realpath("/proc/self/exe", NULL);

	return intern(path ?: "kmag");
}

/*
 * Returns the path of @name in the tree that this program was built in. NULL if the file is
 * missing, or if the program was copied elsewhere.
 */
const char *tree_file(const char *name)
{
	const char *path;

	if (!*KMAG_TREE || own_path() != intern(KMAG_TREE "/" KMAG_PROGRAM))
		return NULL;
	path = internf(KMAG_TREE "/%s", name);
	return access(path, F_OK) == 0 ? path : NULL;
}

/*
 * Does @path belong to root or to the program's owner? For a program in /tmp/x, any user could
 * create /tmp/share and put scripts there.
 */
static bool is_trusted(const char *path)
{
	struct stat program, entry;

	return !stat(own_path(), &program) && !lstat(path, &entry) &&
	       (!entry.st_uid || entry.st_uid == program.st_uid);
}

/*
 * Returns the path of @name in the source tree or, once installed, in PREFIX/share/kmag; or NULL.
 */
const char *source_file(const char *name)
{
	const char *share = internf("%s/share", path_dir(path_dir(own_path())));
	const char *dir = internf("%s/kmag", share), *path = internf("%s/%s", dir, name);

	if (*KMAG_TREE)
		return tree_file(name);
	return is_trusted(share) && is_trusted(dir) && access(path, F_OK) == 0 ? path : NULL;
}
