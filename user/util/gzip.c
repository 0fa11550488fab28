// SPDX-License-Identifier: GPL-2.0-only
#include <archive.h>
#include <archive_entry.h>

#include "util/base.h"
#include "util/gzip.h"

/* Reports success to libarchive, since the owner of @out checks ferror(). */
static la_ssize_t write_compressed(struct archive *archive, void *out, const void *bytes,
				   size_t size)
{
	fwrite(bytes, 1, size, out);
	return (la_ssize_t)size;
}

static ssize_t gzip_write(void *archive, const char *bytes, size_t size)
{
	return archive_write_data(archive, bytes, size) < 0 ? 0 : (ssize_t)size;
}

static int gzip_close(void *archive)
{
	return archive_write_free(archive) == ARCHIVE_OK ? 0 : EOF;
}

FILE *gzip_open(FILE *out)
{
	struct archive *archive = archive_write_new();
	struct archive_entry *entry = archive_entry_new();
	FILE *stream;

	if (!archive || !entry)
		out_of_memory();
	archive_entry_set_filetype(entry, AE_IFREG);
	/* A block size of 0 turns off the padding that is meant for tapes. */
	if (archive_write_set_format_raw(archive) || archive_write_add_filter_gzip(archive) ||
	    archive_write_set_filter_option(archive, "gzip", "timestamp", NULL) ||
	    archive_write_set_bytes_per_block(archive, 0) ||
	    archive_write_open(archive, out, NULL, write_compressed, NULL) ||
	    archive_write_header(archive, entry))
		out_of_memory();
	archive_entry_free(entry);
	stream = fopencookie(archive, "w",
			     (cookie_io_functions_t){ .write = gzip_write, .close = gzip_close });
	if (!stream)
		out_of_memory();
	return stream;
}
