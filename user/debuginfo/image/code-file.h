/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a debug file without DWARF from what every machine has: its kernel and its modules. */
#ifndef KMAG_DEBUGINFO_IMAGE_CODE_FILE_H
#define KMAG_DEBUGINFO_IMAGE_CODE_FILE_H

#include "debuginfo/debug-file.h"

/* These return NULL after an error. */
struct debug_file *code_file_of_image(const char *path);
struct debug_file *code_file_of_kcore(void);

void code_file_place_module(struct debug_file *module);

#endif
