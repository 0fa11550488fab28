/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_PROFILE_REACH_H
#define KMAG_PROFILE_REACH_H

#include "profile/graph.h"

/* For each node, the fewest calls between it and the functions that match; NONE if too many. */
u32 *reach_from(const struct graph *graph, const string_list *globs, bool down, u32 depth);

#endif
