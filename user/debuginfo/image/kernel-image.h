/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel's memory and its kallsyms, from a boot image or from the running kernel. */
#ifndef KMAG_DEBUGINFO_IMAGE_KERNEL_IMAGE_H
#define KMAG_DEBUGINFO_IMAGE_KERNEL_IMAGE_H

#include "debuginfo/bytes.h"

struct image_symbol {
	u64 address;
	char type; /* as nm prints it */
	const char *name; /* interned */
};

typedef VEC(struct image_symbol) image_symbol_list;

struct image_segment {
	u64 address;
	struct bytes bytes;
};

struct kernel_image {
	u32 elf_machine;
	struct bytes mapping; /* from mmap(); it holds the segments */
	VEC(struct image_segment) segments;
	image_symbol_list symbols; /* sorted by address */
};

bool image_wants_symbol(char type, const char *name);
u64 image_address_of(const struct kernel_image *image, const char *name);
struct bytes image_bytes_at(const struct kernel_image *image, u64 address);
struct bytes image_bytes_between(const struct kernel_image *image, const char *start,
				 const char *stop);
void image_free(struct kernel_image *image);

#endif
