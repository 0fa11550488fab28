/* SPDX-License-Identifier: GPL-2.0-only */
/* A stdio stream for appending and then reading back. It moves to memory if its disk fills. */
#ifndef KMAG_UTIL_SPOOL_H
#define KMAG_UTIL_SPOOL_H

#include <stdio.h>

FILE *spool_open(int fd, int *error);

#endif
