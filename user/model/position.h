/* SPDX-License-Identifier: GPL-2.0-only */
/* A line of source. */
#ifndef KMAG_MODEL_POSITION_H
#define KMAG_MODEL_POSITION_H

#include <kmag/format.h>

#include "util/base.h"

struct position {
	const char *file; /* relative to the kernel's tree, or NULL */
	u32 line;
};

typedef VEC(struct position) position_list;

#endif
