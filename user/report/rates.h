/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of "kmag top": the functions of a running recording, with their current call rates. */
#ifndef KMAG_REPORT_RATES_H
#define KMAG_REPORT_RATES_H

#include "graph/graph.h"

enum rates_order { BY_RATE, BY_TOTAL, BY_NAME, NR_RATES_ORDERS };

struct rates {
	/* the totals, and the intervals that have come since the last update */
	struct profile profile;
	/* the same edges, with the source information that was known at the last update */
	struct profile resolved;
	enum rates_order order;
	char search[64]; /* part of a name, or a glob */

	struct graph recent; /* of the intervals of the last update */
	u64 recent_ns, recent_calls;
	u64 *totals; /* for each node of @recent */
	/* For each node with calls, an edge of @profile to it. An update renumbers only the nodes. */
	u32 *edge_to;
	const char *missing_debug; /* the debug files not found, to follow "there is"; or NULL */
	index_list rows; /* the nodes of @recent that match the search, sorted */
};

extern const char *const rates_order_names[NR_RATES_ORDERS + 1];

void rates_copy_edges(const struct rates *rates, struct profile *copy);
void rates_update(struct rates *rates, u64 now_ns);
void rates_skip(struct rates *rates);
void rates_arrange(struct rates *rates);
u32 rates_callee(const struct rates *rates, u32 edge);
u64 rates_per_second(const struct rates *rates, u64 calls);
const char *rates_summary(const struct rates *rates, char *buffer, size_t size);
void rates_free(struct rates *rates);

#endif
