/* SPDX-License-Identifier: GPL-2.0-only */
/* A line of source. */
#ifndef KMAG_MODEL_POSITION_H
#define KMAG_MODEL_POSITION_H

#include <kmag/format.h>

#include "util/base.h"

struct position {
	/* Relative to the kernel's tree, or NULL. If only the directory is known, it ends in a slash. */
	const char *file;
	u32 line;
};

typedef VEC(struct position) position_list;

static inline bool is_source_file(const char *path)
{
	return path && *path && !has_suffix(path, "/");
}

#endif
