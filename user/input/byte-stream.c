// SPDX-License-Identifier: GPL-2.0-only
/* Two layers, since packed text may also be UTF-16. Each looks at its input and picks a codec. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/byte-stream.h"
#include "input/codec.h"
#include "util/outfile.h"
#include "util/places.h"
#include "util/text.h"

#define CHUNK 65536

/*
 * Readers keep much of what they read, so a small file must not unpack into gigabytes.
 * Recordings shrink about tenfold, and intervals that are all alike by some 300 times.
 */
#define FREE_BYTES (16 << 20)
#define MAX_EXPANSION 1000

struct layer {
	struct layer *below; /* NULL for the one that reads the file */
	const struct codec *codec;
	void *state;
	bool started, at_end;
	bool is_cut; /* or would be, if the input ended here */
	size_t start, end;
	u8 buffer[CHUNK];
};

struct stream {
	int fd;
	const char *name;
	u64 packed, unpacked; /* bytes so far, from the file and to the reader */
	struct layer inner, outer;
};

struct stream *stream_open(int fd, const char *name)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));

	stream->fd = fd;
	stream->name = name;
	stream->outer.below = &stream->inner;
	return stream;
}

void stream_close(struct stream *stream)
{
	if (!stream)
		return;
	for (struct layer *layer = &stream->outer; layer; layer = layer->below)
		if (layer->state)
			layer->codec->end(layer->state);
	close(stream->fd);
	free(stream);
}

static ssize_t layer_read(struct stream *stream, struct layer *layer, u8 *out, size_t size);

static ssize_t read_below(struct stream *stream, struct layer *layer, u8 *out, size_t size)
{
	ssize_t got = 0;

	if (layer->at_end)
		return 0;
	if (layer->below) {
		got = layer_read(stream, layer->below, out, size);
	} else {
		got = TEMP_FAILURE_RETRY(read(stream->fd, out, size));
		if (got < 0)
			set_error("cannot read %s: %m", stream->name);
		stream->packed += MAX(got, 0);
	}
	layer->at_end = !got;
	return got;
}

static int fill(struct stream *stream, struct layer *layer)
{
	ssize_t got;

	layer->end -= layer->start;
	memmove(layer->buffer, layer->buffer + layer->start, layer->end);
	layer->start = 0;
	got = read_below(stream, layer, layer->buffer + layer->end, CHUNK - layer->end);
	layer->end += MAX(got, 0);
	return got < 0 ? -1 : 0;
}

static int pick_codec(struct stream *stream, struct layer *layer)
{
	const struct codec *codec;

	while (!layer->at_end && layer->end < CODEC_MAGIC_MAX)
		if (fill(stream, layer))
			return -1;
	codec = layer->codec = codec_of(layer->buffer, layer->end);
	if (codec && !codec->start)
		return fail(
			"%s is compressed with %s, and this kmag was built without %s; unpack it first",
			stream->name, codec->name, codec->package);
	if (codec && !(layer->state = codec->start(codec->name)))
		return fail("%s is %s, which this system cannot convert; save it as UTF-8",
			    stream->name, codec->name);
	layer->started = true;
	return 0;
}

static ssize_t decode(struct stream *stream, struct layer *layer, u8 *out, size_t size)
{
	for (;;) {
		size_t had = layer->end - layer->start;
		struct window window = { layer->buffer + layer->start, out, had, size };
		int may_end = layer->codec->step(layer->state, &window);
		bool moved = window.in_left < had || window.out_left < size;

		if (may_end < 0)
			return fail("cannot unpack %s as %s (%s); copy it again", stream->name,
				    layer->codec->name, last_error());
		layer->start = layer->end - window.in_left;
		if (moved)
			layer->is_cut = !may_end;
		if (window.out_left < size || (!moved && layer->at_end))
			return size - window.out_left;
		if (!moved && fill(stream, layer))
			return -1;
	}
}

static ssize_t layer_read(struct stream *stream, struct layer *layer, u8 *out, size_t size)
{
	if (!layer->started && pick_codec(stream, layer))
		return -1;
	if (layer->codec)
		return decode(stream, layer, out, size);
	if (layer->start == layer->end)
		return read_below(stream, layer, out, size);
	size = MIN(size, layer->end - layer->start);
	memcpy(out, layer->buffer + layer->start, size);
	layer->start += size;
	return size;
}

/* Returns how many bytes that was, 0 at the end, or -1. */
ssize_t stream_read(struct stream *stream, void *buffer, size_t size)
{
	ssize_t got = layer_read(stream, &stream->outer, buffer, size);
	u64 used = stream->packed - (stream->inner.end - stream->inner.start);

	stream->unpacked += MAX(got, 0);
	if (stream->unpacked > FREE_BYTES + MAX_EXPANSION * used)
		return fail(
			"%s unpacks to more than %s times its size, which is the most that kmag reads; if you trust it, unpack it first",
			stream->name, grouped(MAX_EXPANSION).text);
	return got;
}

bool stream_is_cut(const struct stream *stream)
{
	return stream->outer.at_end && (stream->inner.is_cut || stream->outer.is_cut);
}

int stream_percent(const struct stream *stream)
{
	struct stat status;

	if (fstat(stream->fd, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return -1;
	return MIN(100 * lseek(stream->fd, 0, SEEK_CUR) / status.st_size, 100);
}

static int copy_rest(struct stream *stream, int to, const void *head, ssize_t size)
{
	u8 chunk[CHUNK];

	do {
		errno = ENOSPC; /* for a short write */
		if (write(to, head, size) != size)
			return fail("cannot unpack %s into %s: %m; set TMPDIR", stream->name,
				    temp_dir());
		head = chunk;
	} while ((size = stream_read(stream, chunk, sizeof(chunk))) > 0);
	if (size)
		return -1;
	return stream_is_cut(stream) ? fail("cannot unpack %s: it is cut off", stream->name) : 0;
}

/*
 * For libraries that seek: a descriptor of the whole data, or -1. @head is what
 * has been read already.
 */
int stream_to_file(struct stream *stream, const void *head, size_t size)
{
	bool is_plain = stream->outer.started && !stream->inner.codec &&
			stream_percent(stream) >= 0;
	int fd = is_plain ? fcntl(stream->fd, F_DUPFD_CLOEXEC, 0) : outfile_scratch(NULL);

	if (fd < 0)
		return is_plain ? fail("cannot read %s: %m", stream->name) : -1;
	if (!is_plain && copy_rest(stream, fd, head, size)) {
		close(fd);
		return -1;
	}
	lseek(fd, 0, SEEK_SET);
	return fd;
}
