// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "util/error.h"
#include "util/invoker.h"
#include "util/own-paths.h"
#include "util/tempfile.h"
#include "util/text.h"

char *tempfile_random_name(const char *prefix, const char *suffix)
{
	unsigned char bytes[5];

	/* So small a request is never interrupted, and fails only before Linux 3.17. */
	if (getrandom(bytes, sizeof(bytes), 0) != sizeof(bytes))
		abort();
	return xasprintf("%s%s%s", prefix, hex_text(bytes, sizeof(bytes)), suffix);
}

static char *hidden_name(void)
{
	return tempfile_random_name(".kmag-", ".tmp");
}

static int create_named(int dir, char **name)
{
	int fd;

	*name = hidden_name();
	fd = openat(dir, *name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
	if (fd < 0) {
		free(*name);
		*name = NULL;
	}
	return fd;
}

int tempfile_create(int dir, char **name)
{
	int fd = -1;

	/* tempfile_link() needs /proc. */
	if (access(OWN_DESCRIPTORS, X_OK) == 0)
		fd = openat(dir, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	return fd >= 0 ? fd : create_named(dir, name);
}

char *tempfile_link(int fd, int dir)
{
	__autofree char *self = xasprintf(OWN_DESCRIPTORS "/%d", fd);
	char *name = hidden_name();

	if (!linkat(AT_FDCWD, self, dir, name, AT_SYMLINK_FOLLOW))
		return name;
	free(name);
	return NULL;
}

int tempfile_in_dir(int dir)
{
	__autofree char *name = NULL;
	int fd = create_named(dir, &name);

	if (name)
		unlinkat(dir, name, 0);
	return fd;
}

int tempfile_in_tmpdir(void)
{
	int dir, fd;

	if (invoker_enter())
		return -1;
	dir = open(temp_dir(), O_PATH | O_DIRECTORY | O_CLOEXEC);
	fd = dir < 0 ? -1 : tempfile_in_dir(dir);
	if (fd < 0)
		set_error("cannot make a temporary file in %s%s: %m; set TMPDIR", temp_dir(),
			  invoker_name() ? " as the user behind sudo" : "");
	if (dir >= 0)
		close(dir);
	invoker_leave();
	return fd;
}

int tempfile_in_memory(void)
{
	int fd = memfd_create("kmag", MFD_CLOEXEC);

	return fd < 0 ? fail("cannot make a temporary file in memory: %m") : fd;
}

char *tempfile_make_dir(void)
{
	/* Root may work only where the invoking user could write too. */
	int probe = tempfile_in_tmpdir();
	char *dir;

	if (probe < 0)
		return NULL;
	close(probe);
	dir = xasprintf("%s/kmag-XXXXXX", temp_dir());
	if (mkdtemp(dir))
		return dir;
	set_error("cannot make a directory in %s: %m; set TMPDIR", temp_dir());
	free(dir);
	return NULL;
}
