/* SPDX-License-Identifier: GPL-2.0-only */
/* A range of addresses. */
#ifndef KMAG_BASE_RANGE_H
#define KMAG_BASE_RANGE_H

#include <linux/types.h>

struct kmag_range {
	unsigned long start;
	unsigned long size;
};

static inline bool kmag_range_has(struct kmag_range range, unsigned long addr)
{
	return addr - range.start < range.size;
}

#endif
