// SPDX-License-Identifier: GPL-2.0-only
/* Tells what a file is from its content, and hands it to its reader. */
#include <sys/stat.h>

#include "read/read.h"

#define HOW_TO_RECORD "take one with: cat /sys/kernel/debug/kmag/edges > FILE"

static bool looks_like_snapshot(const char *data, size_t size)
{
	return memmem(data, size, KMAG_FORMAT_MAGIC, strlen(KMAG_FORMAT_MAGIC)) != NULL;
}

static const struct format {
	bool (*looks_like)(const char *data, size_t size);
	int (*read)(struct lines *lines, struct profile *profile);
} formats[] = {
	{ looks_like_snapshot, read_snapshot },
};

static const struct format *format_of(const char *data, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (formats[i].looks_like(data, size))
			return &formats[i];
	return NULL;
}

static int explain_foreign(const char *name, const char *data, size_t size)
{
	static const struct {
		const char *magic;
		const char *what;
	} known[] = {
		{ "\x1f\x8b", "compressed with gzip; unpack it, or pipe it in with zcat" },
		{ "\3757zXZ", "compressed with xz; unpack it, or pipe it in with xzcat" },
		{ "\x28\xb5\x2f\xfd",
		  "compressed with zstd; unpack it, or pipe it in with zstdcat" },
		{ "\xff\xfe", "UTF-16; convert it with: iconv -f UTF-16 -t UTF-8" },
		{ "\xfe\xff", "UTF-16; convert it with: iconv -f UTF-16 -t UTF-8" },
		{ "\177ELF", "an ELF file, not a recording; a debug file goes after --vmlinux" },
	};

	if (!size)
		return fail("%s is empty, not a snapshot; " HOW_TO_RECORD, name);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		size_t len = strlen(known[i].magic);

		if (size >= len && memcmp(data, known[i].magic, len) == 0)
			return fail("%s is %s", name, known[i].what);
	}
	return fail("%s is not a kmag snapshot, which starts with '" KMAG_FORMAT_MAGIC
		    "'; " HOW_TO_RECORD,
		    name);
}

int read_profile(const char *path, struct profile *profile)
{
	struct lines *lines = lines_open(path);
	const struct format *format;
	const char *data;
	size_t size;
	int err = lines ? lines_peek(lines, &data, &size) : -1;

	if (!err) {
		format = format_of(data, size);
		err = format ? format->read(lines, profile) :
			       explain_foreign(lines->name, data, size);
	}
	lines_close(lines);
	return err;
}

/* Would writing to @path destroy a recording? */
bool is_recording(const char *path)
{
	struct lines *lines;
	struct stat status;
	const char *data;
	size_t size;
	bool result;

	if (streq(path, "-") || stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	lines = lines_open(path);
	result = lines && !lines_peek(lines, &data, &size) && format_of(data, size);
	lines_close(lines);
	return result;
}
