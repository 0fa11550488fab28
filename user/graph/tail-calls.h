/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Who really called. When a calls b and b ends by jumping to c, the hook sees a's
 * site call both. The jumps in the code say what is possible, and the counts at
 * that site say what happened.
 */
#ifndef KMAG_GRAPH_TAIL_CALLS_H
#define KMAG_GRAPH_TAIL_CALLS_H

#include "model/profile.h"

#define MAX_HOPS 6

/*
 * How some calls got from a counted function, or from their site, to the callee.
 * Each hop is a site; all but the last lead to functions that were not counted.
 */
struct route {
	u64 calls;
	bool uncertain; /* then the one hop is the recorded site */
	u32 nr_hops;
	u32 hops[MAX_HOPS];
};

/* The routes of all calls from one site to one callee. */
struct pair {
	u32 site, callee;
	u64 calls;
	u32 first_route, nr_routes;
	bool is_continuation; /* of calls of the same source function from the same site */
	u32 first_half; /* the callee of those */
};

struct repair {
	struct keymap pair_ids;
	VEC(struct pair) pairs;
	VEC(struct route) routes;
	bool *counted; /* for each function: is it a callee of the recording? */
};

void repair_profile(struct repair *repair, const struct profile *profile, bool raw);
void repair_free(struct repair *repair);

#endif
