/* SPDX-License-Identifier: GPL-2.0-only */
/* A graph adds up its CPUs and tasks. This divides its calls among them again, by the profile's counts. */
#ifndef KMAG_GRAPH_CPU_CALLS_H
#define KMAG_GRAPH_CPU_CALLS_H

#include "graph/graph.h"

/* Some counted calls of a node, on one CPU. */
struct cpu_calls {
	u32 node;
	u32 pair; /* as in struct site_edge */
	u32 cpu;
	enum kmag_context context;
	u64 calls; /* never 0 */
	const char *task; /* NULL if it is unknown, and perhaps if it was not asked for */
};

typedef void cpu_calls_fn(struct cpu_calls item, void *context);

/* @selection has the CPUs, the contexts and the time that @graph was built for. */
void for_each_cpu_calls(const struct graph *graph, const struct selection *selection, bool by_task,
			cpu_calls_fn *take, void *context);

#endif
