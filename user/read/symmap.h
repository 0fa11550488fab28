/* SPDX-License-Identifier: GPL-2.0-only */
/* A map of "name|path" lines, in place of debug files. */
#ifndef KMAG_READ_SYMMAP_H
#define KMAG_READ_SYMMAP_H

#include "profile/profile.h"
#include "read/lines.h"

int read_symmap(struct lines *lines, struct profile *profile);

#endif
