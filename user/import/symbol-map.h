/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a map of "name|path" lines, which gives source files when there are no debug files. */
#ifndef KMAG_IMPORT_SYMBOL_MAP_H
#define KMAG_IMPORT_SYMBOL_MAP_H

#include "input/lines.h"
#include "model/profile.h"

int read_symmap(struct lines *lines, struct profile *profile);

#endif
