/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the work of an output grows faster than the snapshot, these bound it. No recorder
 * comes near them. docs/limits.md lists them.
 */
#ifndef KMAG_SNAPSHOT_LIMITS_H
#define KMAG_SNAPSHOT_LIMITS_H

#include "util/error.h"
#include "util/text.h"

/* Above the importers' MAX_DEPTH, to which a task's name and a map's keys are added. */
#define MAX_CHAIN_DEPTH 5000
#define MAX_INLINED_FRAMES 300
#define MAX_POINT_VARIABLES 1000
#define MAX_MEMBERS 20000
#define MAX_REMARK_LINES 1000

/* Fails if @nr of @what are more than @most. */
static inline int check_limit(u32 nr, u32 most, const char *what)
{
	if (nr <= most)
		return 0;
	return fail("more than %s %s, which is the most that kmag reads", grouped(most).text, what);
}

#endif
