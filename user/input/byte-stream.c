// SPDX-License-Identifier: GPL-2.0-only
/* The data passes libarchive's raw reader and then iconv, since packed text may be UTF-16 too. */
#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/byte-stream.h"
#include "input/gzip-check.h"
#include "util/compress.h"
#include "util/error.h"
#include "util/own-paths.h"
#include "util/tempfile.h"
#include "util/text.h"

#define CHUNK 65536
#define ENCODING_PROBE_LEN 6

struct byte_stream {
	int fd;
	const char *name;
	bool file_ended, read_failed;
	u64 nr_fed; /* bytes from @fd to libarchive */
	u8 packed[CHUNK];

	struct archive *archive; /* NULL until the first read */
	struct gzip_check *gzip; /* NULL once the file is known not to be gzip */
	bool is_compressed, at_end, is_cut;
	u64 nr_unpacked;

	iconv_t utf16; /* NULL unless the text is UTF-16 */
	size_t start, end; /* the bytes of @unpacked that the caller has not had yet */
	u8 *unpacked;
	size_t room; /* of @unpacked */
};

struct byte_stream *stream_open(int fd, const char *name)
{
	struct byte_stream *stream = xcalloc(1, sizeof(*stream));

	stream->fd = fd;
	stream->name = name;
	return stream;
}

void stream_close(struct byte_stream *stream)
{
	if (!stream)
		return;
	if (stream->utf16)
		iconv_close(stream->utf16);
	archive_read_free(stream->archive);
	gzip_check_free(stream->gzip);
	close(stream->fd);
	free(stream->unpacked);
	free(stream);
}

static ssize_t read_file(struct byte_stream *stream, void *buffer, size_t size)
{
	ssize_t got = stream->file_ended ? 0 : TEMP_FAILURE_RETRY(read(stream->fd, buffer, size));

	stream->file_ended = !got;
	stream->read_failed |= got < 0;
	return got < 0 ? fail("cannot read %s: %m", stream->name) : got;
}

static la_ssize_t feed_archive(struct archive *archive, void *context, const void **block)
{
	struct byte_stream *stream = context;
	ssize_t got = read_file(stream, stream->packed, CHUNK);

	if (got > 0 && stream->gzip)
		gzip_check_input(stream->gzip, stream->packed, got);
	stream->nr_fed += MAX(got, 0);
	*block = stream->packed;
	return got < 0 ? ARCHIVE_FATAL : got;
}

static int fail_damaged(const struct byte_stream *stream, const char *reason)
{
	if (stream->read_failed)
		return -1;
	if (!stream->is_compressed)
		return fail("cannot unpack %s (%s); copy it again", stream->name, reason);
	return fail("cannot unpack %s as %s (%s); copy it again", stream->name,
		    archive_filter_name(stream->archive, 0), reason);
}

static const char *archive_reason(const struct byte_stream *stream)
{
	return archive_error_string(stream->archive) ?: "bad data";
}

/* libarchive would start an external program for a filter whose library it was built without. */
static void enable_builtin_filters(struct archive *archive)
{
	if (archive_zlib_version())
		archive_read_support_filter_gzip(archive);
	if (archive_liblzma_version())
		archive_read_support_filter_xz(archive);
	if (archive_libzstd_version())
		archive_read_support_filter_zstd(archive);
	if (archive_bzlib_version())
		archive_read_support_filter_bzip2(archive);
	if (archive_liblz4_version())
		archive_read_support_filter_lz4(archive);
}

/* Opening unpacks the first block, so a small truncated file fails here. */
static int open_archive(struct byte_stream *stream)
{
	struct archive *archive = stream->archive = archive_read_new();
	struct archive_entry *entry;
	int status;

	if (!archive)
		out_of_memory();
	enable_builtin_filters(archive);
	archive_read_support_format_raw(archive);
	archive_read_support_format_empty(archive);
	stream->gzip = gzip_check_new();
	status = archive_read_open(archive, stream, NULL, feed_archive, NULL) ?:
			 archive_read_next_header(archive, &entry);
	if (status < 0 && stream->file_ended)
		return fail("cannot unpack %s: it is cut off; copy it again, or unpack it first",
			    stream->name);
	if (status < 0)
		return fail_damaged(stream, archive_reason(stream));
	stream->at_end = status == ARCHIVE_EOF;
	/* The file itself counts as a filter. */
	stream->is_compressed = archive_filter_count(archive) > 1;
	if (archive_filter_count(archive) != 2 ||
	    archive_filter_code(archive, 0) != ARCHIVE_FILTER_GZIP) {
		gzip_check_free(stream->gzip);
		stream->gzip = NULL;
	}
	return 0;
}

/*
 * libarchive has stopped with @status. An error after it has asked for more than the file holds
 * is a truncation. It also stops, with no error, where a further member has no valid header.
 */
static int end_archive(struct byte_stream *stream, int status)
{
	u64 nr_unused = stream->nr_fed - archive_filter_bytes(stream->archive, -1);
	bool ends_member = status == ARCHIVE_EOF && !stream->read_failed;

	stream->at_end = true;
	if (ends_member && nr_unused && !stream->file_ended)
		return fail_damaged(stream, "incorrect header check");
	if (ends_member && stream->gzip && !gzip_check_end(stream->gzip, nr_unused))
		return fail_damaged(stream, "incorrect data check");
	if (ends_member && !nr_unused)
		return 0;
	stream->is_cut = stream->file_ended;
	return stream->is_cut ? 0 : fail_damaged(stream, archive_reason(stream));
}

/* Appends libarchive's next block to stream->unpacked, or sets stream->at_end. */
static int unpack_block(struct byte_stream *stream)
{
	size_t size, kept = stream->end - stream->start;
	const void *block;
	la_int64_t offset;
	int status = archive_read_data_block(stream->archive, &block, &size, &offset);

	if (status != ARCHIVE_OK)
		return end_archive(stream, status);
	if (stream->gzip)
		gzip_check_output(stream->gzip, block, size);
	stream->nr_unpacked += size;
	if (stream->nr_unpacked > most_unpacked(archive_filter_bytes(stream->archive, -1)))
		return fail(
			"%s unpacks to more than %s times its size, which is the most that kmag reads; if you trust it, unpack it first",
			stream->name, grouped(MAX_EXPANSION).text);

	if (!stream->unpacked || kept + size > stream->room) {
		stream->room = kept + size;
		stream->unpacked = xrealloc(stream->unpacked, stream->room, 1);
	}
	memmove(stream->unpacked, stream->unpacked + stream->start, kept);
	memcpy(stream->unpacked + kept, block, size);
	stream->start = 0;
	stream->end = kept + size;
	return 0;
}

/* Does @text start with a byte order mark, or with ASCII as UTF-16? @low indexes the low byte. */
static bool is_utf16(const u8 *text, size_t size, int low)
{
	if (size >= 2 && text[low] == 0xff && text[!low] == 0xfe)
		return true;
	for (size_t at = 0; at < ENCODING_PROBE_LEN; at += 2)
		if (at + 2 > size || text[at + !low] || text[at + low] < '\t' ||
		    text[at + low] > '~')
			return false;
	return true;
}

static int start_reading(struct byte_stream *stream)
{
	const char *encoding;
	iconv_t converter;

	if (open_archive(stream))
		return -1;
	while (!stream->at_end && stream->end < ENCODING_PROBE_LEN)
		if (unpack_block(stream))
			return -1;
	if (is_utf16(stream->unpacked, stream->end, 0))
		encoding = "UTF-16LE";
	else if (is_utf16(stream->unpacked, stream->end, 1))
		encoding = "UTF-16BE";
	else
		return 0;
	converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)converter == -1)
		return fail("%s is %s, which this system cannot convert; save it as UTF-8",
			    stream->name, encoding);
	stream->utf16 = converter;
	return 0;
}

/* Moves unpacked bytes to @out, as UTF-8. Returns their number, which is 0 if more are needed. */
static size_t take_unpacked(struct byte_stream *stream, char *out, size_t size)
{
	size_t left = stream->end - stream->start, room = size;
	char *in;

	if (!left)
		return 0;
	in = (char *)stream->unpacked + stream->start;
	if (!stream->utf16) {
		memcpy(out, in, MIN(size, left));
		stream->start += MIN(size, left);
		return MIN(size, left);
	}
	/* Skip a lone surrogate, as where a task's name was truncated. */
	while (iconv(stream->utf16, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
		in += 2;
		left -= 2;
	}
	stream->start = stream->end - left;
	return size - room;
}

static bool is_plain(const struct byte_stream *stream)
{
	return !stream->is_compressed && !stream->utf16;
}

ssize_t stream_read(struct byte_stream *stream, void *buffer, size_t size)
{
	size_t got;

	if (!stream->archive && start_reading(stream))
		return -1;
	while (!(got = take_unpacked(stream, buffer, size)) && !stream->at_end) {
		/* Once libarchive has handed back all that it read ahead, spare the copying. */
		if (is_plain(stream) && stream->nr_unpacked == stream->nr_fed)
			return read_file(stream, buffer, size);
		if (unpack_block(stream))
			return -1;
	}
	/* What is left at the end is a part of a UTF-16 character. */
	stream->is_cut |= !got && stream->start < stream->end;
	return got;
}

bool stream_is_cut(const struct byte_stream *stream)
{
	return stream->is_cut;
}

int stream_percent(const struct byte_stream *stream)
{
	struct stat status;

	if (fstat(stream->fd, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return -1;
	return MIN(100 * lseek(stream->fd, 0, SEEK_CUR) / status.st_size, 100);
}

static int copy_rest(struct byte_stream *stream, int to, bool in_memory, const void *head,
		     ssize_t size)
{
	u8 chunk[CHUNK];

	do {
		errno = ENOSPC; /* a short write sets no errno */
		if (write(to, head, size) != size)
			return in_memory ? fail("cannot unpack %s into memory: %m", stream->name) :
					   fail("cannot unpack %s into %s: %m; set TMPDIR",
						stream->name, temp_dir());
		head = chunk;
	} while ((size = stream_read(stream, chunk, sizeof(chunk))) > 0);
	if (size)
		return -1;
	return stream->is_cut ? fail("cannot unpack %s: it is cut off", stream->name) : 0;
}

static int make_seekable(struct byte_stream *stream, bool in_memory, const void *head, size_t size)
{
	int fd;

	if (!stream->archive && start_reading(stream))
		return -1;
	if (is_plain(stream) && stream_percent(stream) >= 0) {
		fd = fcntl(stream->fd, F_DUPFD_CLOEXEC, 0);
		if (fd < 0)
			return fail("cannot read %s: %m", stream->name);
	} else {
		fd = in_memory ? tempfile_in_memory() : tempfile_in_tmpdir();
		if (fd < 0)
			return -1;
		if (copy_rest(stream, fd, in_memory, head, size)) {
			close(fd);
			return -1;
		}
	}
	lseek(fd, 0, SEEK_SET);
	return fd;
}

int stream_to_file(struct byte_stream *stream, const void *head, size_t size)
{
	return make_seekable(stream, false, head, size);
}

int stream_to_memory(struct byte_stream *stream)
{
	return make_seekable(stream, true, "", 0);
}
