/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running kernel's code from /proc/kcore, and its symbols from /proc/kallsyms. */
#ifndef KMAG_DEBUGINFO_IMAGE_KCORE_H
#define KMAG_DEBUGINFO_IMAGE_KCORE_H

#include "debuginfo/image/kernel-image.h"

#define KCORE "/proc/kcore"

/* The caller frees the zeroed @image, also after a failure. */
int kcore_read(struct kernel_image *image);

#endif
