// SPDX-License-Identifier: GPL-2.0-only
#include <archive.h>
#include <archive_entry.h>

#include "util/compress.h"
#include "util/error.h"

static const struct compression {
	const char *suffix;
	int (*add_filter)(struct archive *archive);
	const char *options;
} compressions[] = {
	{ GZIP_SUFFIX, archive_write_add_filter_gzip, "!timestamp" },
	{ ".xz", archive_write_add_filter_xz },
	{ ".zst", archive_write_add_filter_zstd },
	{ ".bz2", archive_write_add_filter_bzip2 },
	{ ".lz4", archive_write_add_filter_lz4 },
};

struct compressor {
	const struct compression *compression;
	FILE *out;
	struct archive *archive;
	u64 unpacked, packed; /* the bytes so far */
};

static const struct compression *compression_for(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(compressions); i++)
		if (has_suffix(name, compressions[i].suffix))
			return &compressions[i];
	return NULL;
}

const char *compression_suffix(const char *name)
{
	const struct compression *compression = compression_for(name);

	return compression ? compression->suffix : NULL;
}

/* Reports success to libarchive, since the owner of the output checks ferror(). */
static la_ssize_t write_packed(struct archive *archive, void *context, const void *bytes,
			       size_t size)
{
	struct compressor *compressor = context;

	fwrite(bytes, 1, size, compressor->out);
	compressor->packed += size;
	return (la_ssize_t)size;
}

/* Returns false if libarchive lacks the library, and would start an external program. */
static bool begin_member(struct compressor *compressor)
{
	struct archive *archive = compressor->archive = archive_write_new();
	struct archive_entry *entry;

	if (!archive)
		out_of_memory();
	if (compressor->compression->add_filter(archive)) {
		archive_write_free(archive);
		return false;
	}
	entry = archive_entry_new();
	if (!entry)
		out_of_memory();
	archive_entry_set_filetype(entry, AE_IFREG);
	/* A block size of 0 turns off the padding that is meant for tapes. */
	if (archive_write_set_format_raw(archive) ||
	    archive_write_set_options(archive, compressor->compression->options) ||
	    archive_write_set_bytes_per_block(archive, 0) ||
	    archive_write_open(archive, compressor, NULL, write_packed, NULL) ||
	    archive_write_header(archive, entry))
		out_of_memory();
	archive_entry_free(entry);
	return true;
}

/* Since write_packed() never fails, libarchive can fail only for lack of memory. */
static void end_member(struct compressor *compressor)
{
	if (archive_write_free(compressor->archive))
		out_of_memory();
}

static ssize_t compress_write(void *cookie, const char *bytes, size_t size)
{
	struct compressor *compressor = cookie;

	/*
	 * Text that repeats itself can shrink so far that kmag would refuse to read it. Each format
	 * allows several members in a file, and a new one cannot refer to the earlier text.
	 */
	if (compressor->unpacked > most_unpacked(compressor->packed) / 2) {
		end_member(compressor);
		begin_member(compressor);
	}
	if (archive_write_data(compressor->archive, bytes, size) < 0)
		out_of_memory();
	compressor->unpacked += size;
	return (ssize_t)size;
}

static int compress_close(void *compressor)
{
	end_member(compressor);
	free(compressor);
	return 0;
}

FILE *compress_open(FILE *out, const char *name)
{
	struct compressor *compressor = xcalloc(1, sizeof(*compressor));
	FILE *stream;

	*compressor = (struct compressor){ compression_for(name), out };
	if (!begin_member(compressor)) {
		free(compressor);
		set_error(
			"cannot write %s: this system's libarchive lacks that compression; end the name in " GZIP_SUFFIX,
			name);
		return NULL;
	}
	stream = fopencookie(compressor, "w",
			     (cookie_io_functions_t){ .write = compress_write,
						      .close = compress_close });
	if (!stream)
		out_of_memory();
	return stream;
}
