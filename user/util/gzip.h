/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes gzip through a stdio stream. */
#ifndef KMAG_UTIL_GZIP_H
#define KMAG_UTIL_GZIP_H

#include <stdio.h>

/*
 * Returns a stream that compresses into @out; never NULL. fclose() ends the gzip data and leaves
 * @out open. Write errors show in ferror(@out). The output has no timestamp.
 */
FILE *gzip_open(FILE *out);

#endif
