// SPDX-License-Identifier: GPL-2.0-only
#include "graph/forest.h"

/*
 * Return the position of each item in depth-first order, in an array that the caller frees.
 * @parents has each item's parent, or NONE. @by_rank lists the items in the order that siblings
 * should have; if it is NULL they keep theirs.
 */
u32 *depth_first_order(const u32 *parents, const u32 *by_rank, u32 nr)
{
	u32 *place = xcalloc(nr, sizeof(*place)), *beneath = xcalloc(nr, sizeof(*beneath));
	u32 *taken = xcalloc(nr, sizeof(*taken)), taken_by_roots = 0;

	for (u32 i = nr; i--;)
		if (parents[i] != NONE)
			beneath[parents[i]] += 1 + beneath[i];
	for (u32 rank = 0; rank < nr; rank++) {
		u32 i = by_rank ? by_rank[rank] : rank;
		u32 *room = parents[i] == NONE ? &taken_by_roots : &taken[parents[i]];

		place[i] = *room;
		*room += 1 + beneath[i];
	}
	for (u32 i = 0; i < nr; i++)
		if (parents[i] != NONE)
			place[i] += place[parents[i]] + 1;
	free(taken);
	free(beneath);
	return place;
}
