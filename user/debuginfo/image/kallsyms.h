/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds and unpacks the table of symbols that scripts/kallsyms.c builds into a kernel. */
#ifndef KMAG_DEBUGINFO_IMAGE_KALLSYMS_H
#define KMAG_DEBUGINFO_IMAGE_KALLSYMS_H

#include "debuginfo/image/kernel-image.h"

/* Returns false if @memory has no table. Only the distances between the addresses have a meaning. */
bool kallsyms_read(struct bytes memory, image_symbol_list *symbols);

#endif
