/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the rows of a snapshot that hold a recording of "kmag trace". */
#ifndef KMAG_SNAPSHOT_WRITE_TRACE_H
#define KMAG_SNAPSHOT_WRITE_TRACE_H

#include <stdio.h>

#include "model/profile.h"

void put_trace(FILE *out, const struct profile *profile);

#endif
