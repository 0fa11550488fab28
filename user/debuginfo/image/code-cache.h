/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps what has been derived from a boot image, which takes a second or two. */
#ifndef KMAG_DEBUGINFO_IMAGE_CODE_CACHE_H
#define KMAG_DEBUGINFO_IMAGE_CODE_CACHE_H

#include "debuginfo/debug-file.h"

/* Fills the zeroed @file from the cache of file->path. Returns false if there is none that is fresh. */
bool code_cache_load(struct debug_file *file);

/* The cache only saves time, so a failure is ignored. */
void code_cache_save(const struct debug_file *file);

#endif
