/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds to a trace the source lines at which its errors arose. */
#ifndef KMAG_DEBUGINFO_ORIGIN_ERROR_LINES_H
#define KMAG_DEBUGINFO_ORIGIN_ERROR_LINES_H

#include "debuginfo/debug-file.h"

/* @files has one for each object, or NULL. */
void add_error_lines(struct profile *profile, struct debug_file *const *files);

#endif
