// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/compress.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/invoker.h"
#include "util/log.h"
#include "util/outfile.h"
#include "util/own-paths.h"
#include "util/tempfile.h"
#include "util/text.h"

#define OLD_SUFFIX ".old"
#define MAX_LINKS 40 /* the kernel's MAXSYMLINKS */
#define PRIVATE_MODE 0600

static int with_errno(int error)
{
	errno = error;
	return -1;
}

static int enter_invoker(const struct outfile *file)
{
	return file->flags & OUTFILE_INTERNAL ? 0 : invoker_enter();
}

static int cannot_write(const char *name)
{
	const char *user = invoker_name();
	int error = errno;

	if (user && (error == EACCES || error == EPERM))
		set_error(
			"cannot write %s as %s, the user behind sudo: %m; choose a file that %s can write, or write as root with: env -u SUDO_UID kmag ...",
			name, user, user);
	else if (error == EBADF)
		set_error("cannot write %s: that descriptor is not open for writing; %s", name,
			  user ? "sudo closes all but the first three, so use standard output" :
				 "choose another place");
	else
		set_error("cannot write %s: %m; %schoose another place", name,
			  error == ENOSPC || error == EDQUOT ? "free some space, or " : "");
	return with_errno(error);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Returns the length of the directory part of @path, including the last slash. */
static int dir_length(const char *path)
{
	return (int)(path_base(path) - path);
}

static int open_dir_of(const char *path)
{
	__autofree char *dir = xasprintf("%.*s.", dir_length(path), path);

	return open(dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static void forget_target(struct outfile *file)
{
	if (file->path && file->dir >= 0)
		close(file->dir);
	free(file->path);
	file->path = NULL;
}

static bool is_in_proc(int dir)
{
	struct statfs fs;

	return !fstatfs(dir, &fs) && fs.f_type == PROC_SUPER_MAGIC;
}

/*
 * Could another user have planted @entry, a symlink or a FIFO, in a sticky, world-writable
 * directory such as /tmp? The test is that of the sysctl fs.protected_symlinks.
 */
static bool is_planted(int dir, const struct stat *entry)
{
	struct stat parent;

	return fstat(dir, &parent) ||
	       (parent.st_mode & S_ISVTX && parent.st_mode & S_IWOTH &&
		entry->st_uid != geteuid() && entry->st_uid != parent.st_uid);
}

/* Reads the symlink at file->path. Returns its length, 0 if it is not a symlink, or -1. */
static ssize_t read_link(const struct outfile *file, char *text, size_t size)
{
	int fd = openat(file->dir, path_base(file->path), O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct stat entry;
	ssize_t len = 0;

	if (fd < 0)
		return errno == ENOENT ? 0 : -1;
	if (fstat(fd, &entry))
		len = -1;
	else if (S_ISLNK(entry.st_mode) && is_planted(file->dir, &entry))
		len = with_errno(EACCES);
	else if (S_ISLNK(entry.st_mode))
		len = readlinkat(fd, "", text, size);
	close(fd);
	return len;
}

/*
 * Resolves symlinks in @name, and sets file->dir and file->path. The magic links in /proc are left
 * for the kernel to resolve.
 */
static int find_target(struct outfile *file, const char *name)
{
	char *path = xstrdup(name), link[PATH_MAX];

	for (int i = 0; i < MAX_LINKS; i++) {
		int len;

		file->path = path;
		file->dir = open_dir_of(path);
		if (file->dir < 0)
			return -1;
		if (!*path_base(path))
			return with_errno(EISDIR);
		len = is_in_proc(file->dir) ? 0 : (int)read_link(file, link, sizeof(link));
		if (len <= 0)
			return len;
		path = xasprintf("%.*s%.*s", *link == '/' ? 0 : dir_length(path), path, len, link);
		forget_target(file);
	}
	free(path);
	return with_errno(ELOOP);
}

/* Returns N if the target is /proc/self/fd/N, or else -1. */
static int target_descriptor(const struct outfile *file)
{
	static const char *const lists[] = { OWN_DESCRIPTORS, "/proc/thread-self/fd" };
	struct stat dir, list;
	u64 fd;

	if (!parse_u64(path_base(file->path), 10, &fd) || fd > INT_MAX || fstat(file->dir, &dir))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (!stat(lists[i], &list) && is_same_file(&dir, &list))
			return (int)fd;
	return -1;
}

/* Returns the descriptor that @name stands for, such as 1 for "-" and /dev/stdout; or -1. */
int outfile_descriptor(const char *name)
{
	struct outfile file = {};
	int fd = STDOUT_FILENO;

	if (!streq(name, "-"))
		fd = find_target(&file, name) ? -1 : target_descriptor(&file);
	forget_target(&file);
	return fd;
}

bool outfile_is_stdout(const char *name)
{
	return outfile_descriptor(name) == STDOUT_FILENO;
}

/* Would what is printed to standard output end up inside @file? */
bool outfile_shares_stdout(const struct outfile *file)
{
	struct stat own, out, null;

	return file->raw && !fstat(fileno(file->raw), &own) && !fstat(STDOUT_FILENO, &out) &&
	       is_same_file(&own, &out) && (stat("/dev/null", &null) || !is_same_file(&own, &null));
}

/*
 * Duplicates @fd, since reopening it would lose its offset and O_APPEND. Refuses a descriptor with
 * FD_CLOEXEC: kmag opened that itself, so the user cannot have meant it.
 */
static int copy_descriptor(int fd)
{
	if (fcntl(fd, F_GETFD) != 0 || (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
		return with_errno(EBADF);
	return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* Checks that the user may write the existing file. rename() checks only the directory. */
static int check_replaceable(int dir, const char *name, struct stat *old)
{
	int fd;

	if (fstatat(dir, name, old, AT_SYMLINK_NOFOLLOW)) {
		*old = (struct stat){};
		return errno == ENOENT ? 0 : -1;
	}
	if (S_ISDIR(old->st_mode))
		return with_errno(EISDIR);
	if (geteuid() && is_planted(dir, old))
		return with_errno(EPERM);
	if (!S_ISREG(old->st_mode))
		return 0;
	fd = openat(dir, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	return fd < 0 ? -1 : close(fd);
}

static bool is_worth_keeping(const struct outfile *file, const struct stat *old)
{
	return file->flags & OUTFILE_KEEP_OLD && S_ISREG(old->st_mode) && old->st_size;
}

/* Names the file for an error, with the target if it is a symlink. Preserves errno. */
static const char *target_text(const struct outfile *file)
{
	int error = errno;
	const char *text = file->name;

	if (!streq(file->name, file->path))
		text = internf("%s (a link to %s)", file->name, file->path);
	errno = error;
	return text;
}

/*
 * Checks that the target, and NAME.old if needed, may be replaced. Fills @old with the target's
 * status, or with zeros if it does not exist.
 */
static int check_target(const struct outfile *file, struct stat *old)
{
	__autofree char *kept = xasprintf("%s" OLD_SUFFIX, file->path);
	struct stat older;

	if (check_replaceable(file->dir, path_base(file->path), old))
		return cannot_write(target_text(file));
	if (is_worth_keeping(file, old) && check_replaceable(file->dir, path_base(kept), &older))
		return cannot_write(kept);
	return 0;
}

static int create_beside(struct outfile *file)
{
	int fd = tempfile_create(file->dir, &file->temp);
	mode_t mask = umask(0);
	struct stat status;

	umask(mask);
	/* An O_TMPFILE file shows the true mode, also where a default ACL overrides the umask. */
	file->mode = fd >= 0 && !file->temp && !fstat(fd, &status) ? status.st_mode & 0777 :
								     0666 & ~mask;
	return fd;
}

/* Opens a device or a FIFO. Only root can create a device, so none counts as planted. */
static int open_special(const struct outfile *file, const struct stat *entry)
{
	if (!S_ISCHR(entry->st_mode) && !S_ISBLK(entry->st_mode) && is_planted(file->dir, entry))
		return with_errno(EACCES);
	return openat(file->dir, path_base(file->path),
		      O_WRONLY | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
}

/* Returns the descriptor to write to, or -1. */
static int open_target(struct outfile *file, const char *name)
{
	const char *base;
	struct stat old;
	int fd;

	if (find_target(file, name))
		return cannot_write(name);
	base = path_base(file->path);
	fd = target_descriptor(file);
	if (fd >= 0) {
		fd = copy_descriptor(fd);
	} else if (is_in_proc(file->dir)) {
		fd = openat(file->dir, base, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
	} else if (!fstatat(file->dir, base, &old, AT_SYMLINK_NOFOLLOW) && !S_ISREG(old.st_mode)) {
		fd = open_special(file, &old);
	} else {
		if (check_target(file, &old))
			return -1;
		fd = create_beside(file);
		return fd < 0 ? cannot_write(name) : fd;
	}
	forget_target(file);
	return fd < 0 ? cannot_write(name) : fd;
}

static bool compresses(const char *name, u32 flags)
{
	return compression_suffix(name) &&
	       !(flags & OUTFILE_IS_GZIP && has_suffix(name, GZIP_SUFFIX));
}

/* Closes file->stream if it is a compressor, which then writes its last bytes to file->raw. */
static void end_stream(struct outfile *file)
{
	if (file->stream && file->stream != file->raw)
		fclose(file->stream);
	file->stream = NULL;
}

int outfile_open(struct outfile *file, const char *name, u32 flags)
{
	int fd = -1;

	*file = (struct outfile){ .name = name, .flags = flags };
	if (streq(name, "-")) {
		file->name = "the output";
		fd = copy_descriptor(STDOUT_FILENO);
		if (fd < 0)
			cannot_write(file->name);
	} else if (!enter_invoker(file)) {
		fd = open_target(file, name);
		invoker_leave();
	}
	if (fd < 0) {
		outfile_abort(file);
		return -1;
	}
	file->raw = fdopen(fd, "w");
	if (!file->raw)
		out_of_memory();
	file->stream = compresses(name, flags) ? compress_open(file->raw, name) : file->raw;
	if (!file->stream) {
		outfile_abort(file);
		return with_errno(EOPNOTSUPP);
	}
	return 0;
}

/* Syncs the new file, gives it its mode and a temporary name, and closes it. */
static int sync_and_close(struct outfile *file, const struct stat *old)
{
	mode_t mode = S_ISREG(old->st_mode) ? old->st_mode & 0777 : file->mode;
	FILE *stream = file->raw;

	/* Ignore a failure: FAT has no modes. */
	fchmod(fileno(stream), file->flags & OUTFILE_PRIVATE ? PRIVATE_MODE : mode);
	if (fsync(fileno(stream)) && errno != EINVAL)
		return -1;
	file->temp = file->temp ?: tempfile_link(fileno(stream), file->dir);
	if (!file->temp)
		return -1;
	file->raw = NULL;
	return fclose(stream);
}

static int rename_keeping_old(const struct outfile *file)
{
	__autofree char *kept = xasprintf("%s" OLD_SUFFIX, file->path);
	const char *base = path_base(file->path);
	int dir = file->dir, err = renameat(dir, base, dir, path_base(kept));

	if (!err && renameat(dir, file->temp, dir, base)) {
		int error = errno;

		renameat(dir, path_base(kept), dir, base);
		err = with_errno(error);
	}
	if (!err)
		note("the earlier %s is kept as %s", file->name, kept);
	return err;
}

/* Makes the rename durable. A directory that the user cannot read cannot be synced. */
static void sync_dir(const struct outfile *file)
{
	int fd = openat(file->dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;
	if (fsync(fd) && errno != EINVAL)
		note("%s may not outlast a crash, as its directory cannot be synced: %m",
		     file->name);
	close(fd);
}

static int replace_target(struct outfile *file)
{
	struct stat old;

	/* Check again: a recording may have taken hours since outfile_open(). */
	if (check_target(file, &old))
		return -1;
	if (sync_and_close(file, &old) ||
	    (is_worth_keeping(file, &old) ?
		     rename_keeping_old(file) :
		     renameat(file->dir, file->temp, file->dir, path_base(file->path))))
		return cannot_write(file->name);
	free(file->temp);
	file->temp = NULL;
	sync_dir(file);
	return 0;
}

/* Puts the file in place, or fails and leaves the old one. Closes @file either way. */
int outfile_commit(struct outfile *file)
{
	FILE *stream = file->raw;
	int err = -1;

	end_stream(file);
	if (fflush(stream) || ferror(stream)) {
		cannot_write(file->name);
	} else if (!file->path) {
		file->raw = NULL;
		err = fclose(stream) ? cannot_write(file->name) : 0;
	} else if (!enter_invoker(file)) {
		err = replace_target(file);
		invoker_leave();
	}
	outfile_abort(file);
	return err;
}

/* Discards an uncommitted file. Accepts a closed @file, and preserves errno. */
void outfile_abort(struct outfile *file)
{
	int error = errno;

	end_stream(file);
	if (file->raw)
		fclose(file->raw);
	if (file->temp && !enter_invoker(file)) {
		unlinkat(file->dir, file->temp, 0);
		invoker_leave();
	}
	free(file->temp);
	forget_target(file);
	*file = (struct outfile){};
	errno = error;
}

/*
 * Returns a nameless file for reading and writing, or -1. It is in the directory of @beside, or
 * in TMPDIR if @beside is written in place.
 */
int outfile_scratch(const struct outfile *beside)
{
	int fd;

	if (!beside->path)
		return tempfile_in_tmpdir();
	if (invoker_enter())
		return -1;
	fd = tempfile_in_dir(beside->dir);
	if (fd < 0)
		cannot_write(beside->name);
	invoker_leave();
	return fd;
}
