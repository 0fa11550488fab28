/* SPDX-License-Identifier: GPL-2.0-only */
/* Checks that a debug file is of the build that was recorded. */
#ifndef KMAG_DEBUGINFO_VERIFY_BUILD_H
#define KMAG_DEBUGINFO_VERIFY_BUILD_H

#include "debuginfo/debug-file.h"

int debug_file_verify(struct debug_file *file, const struct profile *profile, u32 object);

#endif
