/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Verifies the CRC and length that end each member of a gzip file. libarchive skips both, so it
 * would unpack most damaged files into wrong text without an error.
 */
#ifndef KMAG_INPUT_GZIP_CHECK_H
#define KMAG_INPUT_GZIP_CHECK_H

#include "util/base.h"

struct gzip_check *gzip_check_new(void);
void gzip_check_free(struct gzip_check *check);

/* Pass each block of the file before it is unpacked. */
void gzip_check_input(struct gzip_check *check, const u8 *bytes, size_t size);

/* Pass each block of unpacked data. */
void gzip_check_output(struct gzip_check *check, const u8 *bytes, size_t size);

/* Returns false if any member is damaged. @nr_unused bytes of the input follow the last one. */
bool gzip_check_end(struct gzip_check *check, u64 nr_unused);

#endif
