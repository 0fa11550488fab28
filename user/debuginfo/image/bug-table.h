/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads __bug_table, in which each WARN() and BUG() gives the source file of a piece of code. */
#ifndef KMAG_DEBUGINFO_IMAGE_BUG_TABLE_H
#define KMAG_DEBUGINFO_IMAGE_BUG_TABLE_H

#include "debuginfo/debug-file.h"
#include "debuginfo/image/kernel-image.h"

struct source_anchor {
	u64 address;
	const char *file; /* interned, and relative to the kernel's tree if it lies in that */
};

typedef VEC(struct source_anchor) anchor_list;

/* These leave out headers, whose code is inlined into any file. The caller frees the list. */
anchor_list anchors_of_image(const struct kernel_image *image);
anchor_list anchors_of_module(const struct debug_file *module);

#endif
