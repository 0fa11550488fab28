// SPDX-License-Identifier: GPL-2.0-only
/* Modules in zstd, which libdw as Debian 12 builds it does not unpack. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "debuginfo/unpack.h"
#include "util/error.h"

#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

#ifdef HAVE_LIBZSTD
#include <zstd.h>

#define CHUNK 65536

static int pump(ZSTD_DStream *stream, int from, int to, const char *path)
{
	char packed[CHUNK], plain[CHUNK];
	size_t pending = 0;
	ssize_t got;

	while ((got = read(from, packed, sizeof(packed))) > 0) {
		ZSTD_inBuffer in = { packed, got };

		/* The last byte of a frame is taken only when all of the frame is out. */
		while (in.pos < in.size) {
			ZSTD_outBuffer out = { plain, sizeof(plain) };

			pending = ZSTD_decompressStream(stream, &out, &in);
			if (ZSTD_isError(pending))
				return fail("cannot unpack %s: %s", path,
					    ZSTD_getErrorName(pending));
			if (write(to, plain, out.pos) != (ssize_t)out.pos)
				return fail("cannot unpack %s: %m", path);
		}
	}
	return got || pending ? fail("cannot unpack %s: it is cut off", path) : 0;
}

static int unpack(int from, const char *path)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	int to = memfd_create("unpacked", MFD_CLOEXEC);

	if (!stream || to < 0)
		out_of_memory();
	if (pump(stream, from, to, path)) {
		close(to);
		to = -1;
	}
	ZSTD_freeDStream(stream);
	close(from);
	return to;
}

#else

static int unpack(int from, const char *path)
{
	note("this kmag was built without libzstd-dev, and may not be able to read %s", path);
	return from;
}

#endif

/* Returns a descriptor, or -1. */
int open_unpacked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char magic[sizeof(ZSTD_MAGIC)] = "";

	if (fd < 0)
		return fail("cannot open %s: %m", path);
	return pread(fd, magic, sizeof(magic) - 1, 0) > 0 && streq(magic, ZSTD_MAGIC) ?
		       unpack(fd, path) :
		       fd;
}
