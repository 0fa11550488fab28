/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out the source file or directory of each function in a file that has no DWARF. */
#ifndef KMAG_DEBUGINFO_IMAGE_PLACE_FUNCTIONS_H
#define KMAG_DEBUGINFO_IMAGE_PLACE_FUNCTIONS_H

#include "debuginfo/image/bug-table.h"

/* Sets the @source of @file's symbols. @otherwise, which may be NULL, is for those without one. */
void place_functions(struct debug_file *file, anchor_list *anchors, const char *otherwise);

#endif
