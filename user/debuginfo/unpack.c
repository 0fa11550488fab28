// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>

#include "debuginfo/unpack.h"
#include "input/byte-stream.h"
#include "util/error.h"

int open_unpacked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct byte_stream *stream;

	if (fd < 0)
		return fail("cannot open %s: %m", path);
	stream = stream_open(fd, path);
	fd = stream_to_memory(stream);
	stream_close(stream);
	return fd;
}
