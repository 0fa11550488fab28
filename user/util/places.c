// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "util/intern.h"
#include "util/places.h"
#include "util/text.h"

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The lab's cache; scripts/common.sh has the same rule. */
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
	char *path = realpath("/proc/self/exe", NULL);
	const char *copy = intern(path ?: "kmag");

	free(path);
	return copy;
}

/* A file that was installed with this program, or of the tree that it was built in; or NULL. */
const char *source_file(const char *name)
{
	const char *dir = own_path();
	const char *path = internf("%s/share/kmag/%s", path_dir(path_dir(dir)), name);

	if (access(path, F_OK) == 0)
		return path;
	while (strlen(dir) > 1 && !streq(path_base(dir), "build"))
		dir = path_dir(dir);
	path = internf("%s/%s", path_dir(dir), name);
	return strlen(dir) > 1 && access(path, F_OK) == 0 ? path : NULL;
}
