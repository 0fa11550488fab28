/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists of globs with commas between them. */
#ifndef KMAG_BASE_GLOB_LIST_H
#define KMAG_BASE_GLOB_LIST_H

#include <linux/types.h>

bool kmag_globs_next(const char **list, char *glob);
bool kmag_globs_match(const char *list, const char *name);

#endif
