/* SPDX-License-Identifier: GPL-2.0-only */
/* A stream that is appended to, then read back, and loses nothing when its disk fills. */
#ifndef KMAG_UTIL_SPOOL_H
#define KMAG_UTIL_SPOOL_H

#include <stdio.h>

FILE *spool_open(int fd, int *error);

#endif
