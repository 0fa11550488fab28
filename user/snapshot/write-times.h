/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the rows of a snapshot that hold CPU time, waits and their accounts. */
#ifndef KMAG_SNAPSHOT_WRITE_TIMES_H
#define KMAG_SNAPSHOT_WRITE_TIMES_H

#include <stdio.h>

#include "model/times.h"

void put_times(FILE *out, const struct times *times);

#endif
