/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a symbol map: a name|path line for each function of a kernel. */
#ifndef KMAG_RENDER_EXPORT_WRITE_SYMMAP_H
#define KMAG_RENDER_EXPORT_WRITE_SYMMAP_H

#include "debuginfo/debuginfo.h"

struct symmap_options {
	const char *output;
	bool rooted; /* start each path with a slash, as kernel-magnifier expects */
	struct debug_search debug; /* without a vmlinux, the running kernel is mapped */
};

int write_symmap(const struct symmap_options *options);

#endif
