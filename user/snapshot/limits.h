/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Limits on a snapshot's content. They bound the outputs whose work grows faster than the file's
 * size. No real recording comes near them. docs/limits.md lists them.
 */
#ifndef KMAG_SNAPSHOT_LIMITS_H
#define KMAG_SNAPSHOT_LIMITS_H

#include "util/error.h"
#include "util/text.h"

/* Larger than MAX_DEPTH of import/import.h, since importers add a task's name and map keys. */
#define MAX_CHAIN_DEPTH 5000
#define MAX_INLINED_FRAMES 300
#define MAX_POINT_VARIABLES 1000
#define MAX_MEMBERS 20000
#define MAX_REMARK_LINES 1000

/* Fails if @nr exceeds @most. @what names the things counted, in the plural. */
static inline int check_limit(u32 nr, u32 most, const char *what)
{
	if (nr <= most)
		return 0;
	return fail("more than %s %s, which is the most that kmag reads", grouped(most).text, what);
}

#endif
