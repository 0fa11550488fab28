/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes compressed data through a stdio stream. */
#ifndef KMAG_UTIL_COMPRESS_H
#define KMAG_UTIL_COMPRESS_H

#include <stdio.h>

#include "util/base.h"

#define GZIP_SUFFIX ".gz"

/* Recordings shrink about tenfold, and identical intervals about 300 times. */
#define MAX_EXPANSION 1000
#define FREE_BYTES (16 << 20)

/*
 * The most that @packed bytes may unpack into. Readers keep much of what they read, so a small file
 * must not turn into gigabytes. What kmag writes stays within this limit.
 */
static inline u64 most_unpacked(u64 packed)
{
	return FREE_BYTES + MAX_EXPANSION * packed;
}

/* Returns the end of @name if it names a compression, as ".xz" does; else NULL. */
const char *compression_suffix(const char *name);

/*
 * Returns a stream that compresses into @out, as the compression_suffix() of @name says. Returns
 * NULL after an error; gzip never fails. fclose() ends the data and leaves @out open. Write errors
 * show in ferror(@out). The same input gives the same output.
 */
FILE *compress_open(FILE *out, const char *name);

#endif
