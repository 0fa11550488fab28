/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one rule for every file that kmag writes. All is done with the rights of the
 * invoking user. A regular file appears whole or not at all, also after a crash.
 * Devices, pipes and descriptors are written in place.
 */
#ifndef KMAG_UTIL_OUTFILE_H
#define KMAG_UTIL_OUTFILE_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"
#include "util/tempfile.h"

enum outfile_flags {
	OUTFILE_KEEP_OLD = BIT(0), /* as NAME.old */
	OUTFILE_PRIVATE = BIT(1), /* mode 0600 */
	OUTFILE_INTERNAL = BIT(2), /* in a directory of outfile_workspace() */
};

/* A zeroed outfile is closed. */
struct outfile {
	FILE *stream;
	const char *name; /* for messages */
	u32 flags; /* OUTFILE_PRIVATE can be added until the commit */

	/* What to replace, with links followed. @path is NULL when writing in place. */
	char *path;
	int dir;
	char *temp; /* the new file's name in @dir; NULL while it has none */
	mode_t mode; /* for a file that replaces none */
};

/* The @name "-" is standard output. After a failure, @file is closed and errno says why. */
int outfile_open(struct outfile *file, const char *name, u32 flags);
int outfile_commit(struct outfile *file);
void outfile_abort(struct outfile *file);

int outfile_descriptor(const char *name);
bool outfile_is_stdout(const char *name);
bool outfile_shares_stdout(const struct outfile *file);

int outfile_scratch(const struct outfile *beside);

#endif
