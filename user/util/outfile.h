/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes every output file of kmag, with the rights of the invoking user. A regular file is
 * written beside its target and then renamed, so it appears whole or not at all, even after a
 * crash. Devices, pipes and open descriptors are written in place. A name that ends in .gz, .xz
 * or the like makes the file compressed.
 */
#ifndef KMAG_UTIL_OUTFILE_H
#define KMAG_UTIL_OUTFILE_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"

enum outfile_flags {
	OUTFILE_KEEP_OLD = BIT(0), /* keep the file that is replaced, as NAME.old */
	OUTFILE_PRIVATE = BIT(1), /* mode 0600 */
	OUTFILE_INTERNAL = BIT(2), /* in a temporary directory: keep root's rights */
	OUTFILE_IS_GZIP = BIT(3), /* the caller writes gzip, so .gz adds no second layer */
};

/* A zeroed outfile is closed. */
struct outfile {
	FILE *stream; /* for the caller to write to */
	FILE *raw; /* the file itself: @stream, or what @stream compresses into */
	const char *name; /* for messages */
	u32 flags; /* enum outfile_flags; OUTFILE_PRIVATE may be added until the commit */

	/* The file to replace, after resolving symlinks. @path is NULL when writing in place. */
	char *path;
	int dir;
	char *temp; /* the new file's name in @dir; NULL while it has none */
	mode_t mode; /* of the new file, if there is no old one to take it from */
};

/* The @name "-" is standard output. After a failure, @file is closed and errno is set. */
int outfile_open(struct outfile *file, const char *name, u32 flags);
int outfile_commit(struct outfile *file);
void outfile_abort(struct outfile *file);

int outfile_descriptor(const char *name);
bool outfile_is_stdout(const char *name);
bool outfile_shares_stdout(const struct outfile *file);

int outfile_scratch(const struct outfile *beside);

#endif
