/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts the function tracer's calls by edge, and prints the counts as the module would. */
#ifndef KMAG_RECORD_FTRACE_EDGE_COUNTS_H
#define KMAG_RECORD_FTRACE_EDGE_COUNTS_H

#include <stdio.h>

#include "record/ftrace/function-filter.h"

struct edge_counter {
	const char *columns; /* of a snapshot's row, from the context on */
	u32 cpu;
	u32 series; /* its id in the stream of intervals, or 0 while it has none */
	u64 calls;
	u64 sent; /* how many of @calls are in intervals */
};

struct edge_counts {
	const struct function_filter *filter;
	u32 contexts;
	struct code_names names;

	struct keymap by_address;
	index_list counter_of; /* for each key of @by_address; NONE if its calls are left out */
	struct keymap by_name;
	VEC(struct edge_counter) counters;
	u32 nr_series;
};

void edge_counts_add(struct edge_counts *counts, u64 site, u64 ip, u32 cpu,
		     enum kmag_context context);
int edge_counts_read_names(struct edge_counts *counts);
u64 edge_counts_total(const struct edge_counts *counts);
void edge_counts_put_interval(struct edge_counts *counts, FILE *out, u64 from_ns, u64 to_ns);
void edge_counts_put_edges(const struct edge_counts *counts, FILE *out);
void edge_counts_free(struct edge_counts *counts);

#endif
