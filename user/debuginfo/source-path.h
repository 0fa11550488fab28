/* SPDX-License-Identifier: GPL-2.0-only */
/* Converts the source paths that the compiler saw to paths within the kernel tree. */
#ifndef KMAG_DEBUGINFO_SOURCE_PATH_H
#define KMAG_DEBUGINFO_SOURCE_PATH_H

#include "util/base.h"

const char *path_tree_root(const char *path);
const char *path_in_tree(const char *path, const char *root, const char *build_dir);

#endif
