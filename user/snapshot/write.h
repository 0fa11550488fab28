/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a snapshot, in the format of docs/snapshot-format.md. */
#ifndef KMAG_SNAPSHOT_WRITE_H
#define KMAG_SNAPSHOT_WRITE_H

#include <stdio.h>

#include "model/profile.h"

void write_snapshot(FILE *out, const struct profile *profile, FILE *intervals);

#endif
