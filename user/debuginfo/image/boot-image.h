/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a kernel as it is installed: a bzImage, an arm64 Image, or a vmlinux without DWARF. */
#ifndef KMAG_DEBUGINFO_IMAGE_BOOT_IMAGE_H
#define KMAG_DEBUGINFO_IMAGE_BOOT_IMAGE_H

#include "debuginfo/image/kernel-image.h"

/* The caller frees the zeroed @image, also after a failure. */
int boot_image_read(struct kernel_image *image, const char *path);

#endif
