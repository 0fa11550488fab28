// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debuginfo/unpack.h"
#include "input/byte-stream.h"
#include "util/error.h"
#include "util/tempfile.h"

static int unpack(int fd, const char *name)
{
	struct byte_stream *stream = stream_open(fd, name);

	fd = stream_to_memory(stream);
	stream_close(stream);
	return fd;
}

int open_unpacked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? fail("cannot open %s: %m", path) : unpack(fd, path);
}

int unpack_bytes(struct bytes packed, const char *name)
{
	int fd = tempfile_in_memory();

	if (fd < 0)
		return -1;
	if (pwrite(fd, packed.at, bytes_left(&packed), 0) == (ssize_t)bytes_left(&packed))
		return unpack(fd, name);
	close(fd);
	return fail("there is no memory to unpack %s", name);
}

int map_whole_file(int fd, const char *name, struct bytes *mapping)
{
	struct stat status;
	const u8 *start = fstat(fd, &status) ?
				  MAP_FAILED :
				  mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (start == MAP_FAILED)
		return fail("cannot read %s: %m", name);
	*mapping = (struct bytes){ start, start + status.st_size };
	return 0;
}

void unmap_bytes(struct bytes *mapping)
{
	if (mapping->at)
		munmap((void *)mapping->at, bytes_left(mapping));
	*mapping = (struct bytes){};
}
