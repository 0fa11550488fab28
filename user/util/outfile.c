// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"
#include "util/outfile.h"
#include "util/places.h"

static int cannot_write(struct outfile *file)
{
	const char *cure = errno == ENOSPC || errno == EDQUOT ? "free some space, or " : "";

	set_error("cannot write %s: %m; %schoose another place", file->name, cure);
	outfile_abort(file);
	return -1;
}

static char *temp_name(const struct outfile *file)
{
	return xasprintf("%s.%d.tmp", file->target, getpid());
}

/* A file without a name leaves nothing behind, however the program ends. */
static int create_beside(struct outfile *file)
{
	const char *slash = strrchr(file->target, '/');
	char *dir = xasprintf("%.*s.", slash ? (int)(slash + 1 - file->target) : 0, file->target);
	int fd = -1;

	if (access("/proc/self/fd", X_OK) == 0)
		fd = open(dir, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	free(dir);
	if (fd >= 0)
		return fd;

	file->temp = temp_name(file);
	fd = open(file->temp, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
	if (fd < 0) {
		free(file->temp);
		file->temp = NULL;
	}
	return fd;
}

int outfile_open(struct outfile *file, const char *name)
{
	struct stat old;
	bool exists = stat(name, &old) == 0;
	int fd;

	*file = (struct outfile){ .name = name };
	if (streq(name, "-")) {
		file->name = "the output";
		fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	} else if (exists && !S_ISREG(old.st_mode)) {
		fd = open(name, O_WRONLY | O_CLOEXEC);
	} else {
		file->target = realpath(name, NULL) ?: xstrdup(name);
		fd = create_beside(file);
		if (fd >= 0 && exists)
			fchmod(fd, old.st_mode & 0777);
	}
	if (fd < 0)
		return cannot_write(file);

	file->stream = fdopen(fd, "w");
	if (!file->stream)
		out_of_memory();
	return 0;
}

/* A nameless file for reading and writing, on the same disk if there is one. */
FILE *outfile_scratch(const struct outfile *file)
{
	char *path = file->target ? xasprintf("%s.XXXXXX", file->target) :
				    xasprintf("%s/kmag.XXXXXX", temp_dir());
	int fd = mkostemp(path, O_CLOEXEC);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "w+");

	if (stream)
		unlink(path);
	else
		set_error("cannot write beside %s: %m; choose another place", file->name);
	free(path);
	return stream;
}

static int give_name(struct outfile *file)
{
	char *self = xasprintf("/proc/self/fd/%d", fileno(file->stream));
	char *temp = temp_name(file);
	int err = linkat(AT_FDCWD, self, AT_FDCWD, temp, AT_SYMLINK_FOLLOW);

	if (err)
		free(temp);
	else
		file->temp = temp;
	free(self);
	return err;
}

/* Put the file in place, or fail and leave what was there. Closes it either way. */
int outfile_commit(struct outfile *file)
{
	FILE *stream = file->stream;

	if (fflush(stream) || ferror(stream))
		return cannot_write(file);
	if (file->target && !file->temp && give_name(file))
		return cannot_write(file);
	file->stream = NULL;
	if (fclose(stream) || (file->target && rename(file->temp, file->target)))
		return cannot_write(file);

	free(file->temp);
	free(file->target);
	*file = (struct outfile){};
	return 0;
}

void outfile_abort(struct outfile *file)
{
	if (file->stream)
		fclose(file->stream);
	if (file->temp)
		unlink(file->temp);
	free(file->temp);
	free(file->target);
	*file = (struct outfile){};
}
