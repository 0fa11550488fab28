// SPDX-License-Identifier: GPL-2.0-only
#include <mntent.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "record/load-module.h"
#include "record/running-kernel.h"
#include "util/intern.h"
#include "util/own-paths.h"

const char *kernel_release(void)
{
	struct utsname uts;

	uname(&uts);
	return intern(uts.release);
}

/* Returns a file's first line, interned, or "" if it cannot be read. */
const char *first_line(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[4096] = "";

	if (file) {
		if (!fgets(line, sizeof(line), file))
			*line = '\0';
		fclose(file);
	}
	return intern_len(line, strcspn(line, "\n"));
}

/* Returns where a file system of @type is mounted, or NULL. */
const char *mount_point(const char *type)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const char *dir = NULL;
	struct mntent *mount;

	if (!mounts)
		return NULL;
	while (!dir && (mount = getmntent(mounts)))
		if (streq(mount->mnt_type, type))
			dir = intern(mount->mnt_dir);
	endmntent(mounts);
	return dir;
}

/* Returns NULL if the file system is not mounted, as does tracefs_dir(). */
const char *debugfs_dir(void)
{
	return mount_point("debugfs");
}

const char *tracefs_dir(void)
{
	return mount_point("tracefs");
}

bool module_is_loaded(const char *name)
{
	return access(internf("/sys/module/%s/initstate", name), F_OK) == 0;
}

/* Root loads this file, so it is never taken from a guessed place like the current directory. */
const char *find_kmag_ko(void)
{
	return tree_file("kmag.ko") ?: module_installed_path("kmag");
}
