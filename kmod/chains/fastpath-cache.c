// SPDX-License-Identifier: GPL-2.0-only
/* The per-CPU cache of the chains' fast paths. */
#include "chains/fastpath-cache.h"

DEFINE_PER_CPU(struct kmag_fastpath_cache, kmag_fastpath);

struct kmag_shadow kmag_no_shadow __read_mostly = { .newest = kmag_no_shadow.frames,
						    .frames[0].slot = KMAG_ROOT_SLOT };
