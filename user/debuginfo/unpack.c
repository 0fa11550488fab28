// SPDX-License-Identifier: GPL-2.0-only
/* Modules in zstd, which libdw as Debian 12 builds it does not unpack. */
#include <fcntl.h>
#include <unistd.h>

#include "debuginfo/unpack.h"
#include "input/byte-stream.h"
#include "input/codec.h"
#include "util/log.h"

/* Returns a descriptor, or -1. */
int open_unpacked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	u8 magic[CODEC_MAGIC_MAX] = {};
	const struct codec *codec;
	struct stream *stream;

	if (fd < 0)
		return fail("cannot open %s: %m", path);
	codec = pread(fd, magic, sizeof(magic), 0) > 0 ? codec_of(magic, sizeof(magic)) : NULL;
	if (!codec || !streq(codec->name, "zstd"))
		return fd;
	if (!codec->start) {
		note("this kmag was built without %s, and may not be able to read %s",
		     codec->package, path);
		return fd;
	}
	stream = stream_open(fd, path);
	fd = stream_to_file(stream, "", 0);
	stream_close(stream);
	return fd;
}
