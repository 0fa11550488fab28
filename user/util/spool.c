// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <unistd.h>

#include "util/base.h"
#include "util/spool.h"

struct spool {
	int fd;
	int *error;
	size_t on_disk;
	char *overflow; /* the bytes that did not fit on the disk */
	size_t in_memory;
	size_t read_at;
};

static ssize_t spool_write(void *cookie, const char *bytes, size_t size)
{
	struct spool *spool = cookie;
	size_t done = 0;

	while (done < size && !*spool->error) {
		ssize_t wrote = write(spool->fd, bytes + done, size - done);

		if (wrote < 0)
			*spool->error = errno;
		else
			done += wrote;
	}
	spool->on_disk += done;
	if (done < size) {
		spool->overflow = xrealloc(spool->overflow, spool->in_memory + size - done, 1);
		memcpy(spool->overflow + spool->in_memory, bytes + done, size - done);
		spool->in_memory += size - done;
	}
	return (ssize_t)size;
}

static ssize_t spool_read(void *cookie, char *bytes, size_t size)
{
	struct spool *spool = cookie;
	size_t at = spool->read_at;
	ssize_t got;

	if (at < spool->on_disk) {
		got = pread(spool->fd, bytes, MIN(size, spool->on_disk - at), (off_t)at);
	} else {
		at -= spool->on_disk;
		got = (ssize_t)MIN(size, spool->in_memory - at);
		if (got)
			memcpy(bytes, spool->overflow + at, got);
	}
	spool->read_at += MAX(got, 0);
	return got;
}

/* Only rewind() is supported. */
static int spool_seek(void *cookie, off64_t *offset, int whence)
{
	struct spool *spool = cookie;

	if (*offset || whence != SEEK_SET) {
		errno = ESPIPE;
		return -1;
	}
	spool->read_at = 0;
	return 0;
}

static int spool_close(void *cookie)
{
	struct spool *spool = cookie;
	int err = close(spool->fd);

	free(spool->overflow);
	free(spool);
	return err;
}

/*
 * Takes ownership of @fd, an empty file. Once a write to it fails, *@error holds the errno and all
 * further bytes stay in memory, so the writer should stop soon.
 */
FILE *spool_open(int fd, int *error)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));
	FILE *stream;

	*spool = (struct spool){ fd, error };
	*error = 0;
	stream = fopencookie(spool, "w+",
			     (cookie_io_functions_t){ spool_read, spool_write, spool_seek,
						      spool_close });
	if (!stream)
		out_of_memory();
	return stream;
}
