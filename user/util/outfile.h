/* SPDX-License-Identifier: GPL-2.0-only */
/* An output file that appears whole or not at all. */
#ifndef KMAG_UTIL_OUTFILE_H
#define KMAG_UTIL_OUTFILE_H

#include <stdio.h>

#include "util/base.h"

struct outfile {
	FILE *stream;
	const char *name; /* as the user gave it; "-" is standard output */
	char *target; /* what to replace; NULL when writing straight through */
	char *temp; /* NULL while the file has no name */
};

int outfile_open(struct outfile *file, const char *name);
FILE *outfile_scratch(const struct outfile *file);
int outfile_commit(struct outfile *file);
void outfile_abort(struct outfile *file);

#endif
