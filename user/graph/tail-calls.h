/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tail-call repair. If a calls b and b ends by jumping to c, the hook sees a's site call both b
 * and c. The jumps in the machine code say which routes are possible, and the counts at that
 * site say which were taken. docs/true-graph.md has a worked example.
 */
#ifndef KMAG_GRAPH_TAIL_CALLS_H
#define KMAG_GRAPH_TAIL_CALLS_H

#include "model/profile.h"

#define MAX_HOPS 6

/*
 * How some calls reached their callee, from their site or from a counted function. Each hop is
 * a site. All hops but the last lead to functions that were not counted.
 */
struct route {
	u64 calls;
	bool uncertain; /* no rule explains these calls; the only hop is the recorded site */
	u32 nr_hops;
	u32 hops[MAX_HOPS];
};

/* The routes of all calls from one site to one callee. */
struct pair {
	u32 site, callee;
	u64 calls;
	u32 first_route, nr_routes;
	bool is_continuation; /* the callee is f.part.0, and the same site called f */
	u32 first_half; /* that f */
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
