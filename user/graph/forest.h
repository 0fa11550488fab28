/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks a forest whose items are in an array, each after its parent. */
#ifndef KMAG_GRAPH_FOREST_H
#define KMAG_GRAPH_FOREST_H

#include "util/base.h"

u32 *depth_first_order(const u32 *parents, const u32 *by_rank, u32 nr);

#endif
