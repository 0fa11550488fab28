/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_READ_READ_H
#define KMAG_READ_READ_H

#include "profile/profile.h"
#include "read/lines.h"

/* These fill a zeroed profile, which the caller frees, also after a failure. */
int read_profile(const char *path, struct profile *profile);
int read_snapshot(struct lines *lines, struct profile *profile);
int read_totals(struct lines *lines, struct profile *profile); /* without the intervals */

bool is_recording(const char *path);

#endif
