/* SPDX-License-Identifier: GPL-2.0-only */
/* A map of "name|path" lines, in place of debug files. */
#ifndef KMAG_IMPORT_SYMBOL_MAP_H
#define KMAG_IMPORT_SYMBOL_MAP_H

#include "input/lines.h"
#include "model/profile.h"

int read_symmap(struct lines *lines, struct profile *profile);

#endif
