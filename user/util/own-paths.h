/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds kmag's own files and directories. */
#ifndef KMAG_UTIL_OWN_PATHS_H
#define KMAG_UTIL_OWN_PATHS_H

#define OWN_DESCRIPTORS "/proc/self/fd"

const char *cache_dir(void);
const char *temp_dir(void);
const char *own_path(void);
const char *tree_file(const char *name);
const char *source_file(const char *name);

#endif
