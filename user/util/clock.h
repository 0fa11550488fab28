/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the monotonic clock. */
#ifndef KMAG_UTIL_CLOCK_H
#define KMAG_UTIL_CLOCK_H

#include <time.h>

#include "util/base.h"

static inline u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif
