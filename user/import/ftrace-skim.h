/* SPDX-License-Identifier: GPL-2.0-only */
/* Fast path for function traces: counts lines that repeat earlier ones without parsing them. */
#ifndef KMAG_IMPORT_FTRACE_SKIM_H
#define KMAG_IMPORT_FTRACE_SKIM_H

#include "import/ftrace-columns.h"
#include "import/import.h"

/* The latest call or event of one CPU in one context. A stack that follows belongs to it. */
struct cpu_context {
	bool is_call;
	u32 edge;
	u32 cached; /* offset of that call's struct cached_call, or 0 */
	char event[52]; /* the event's name; emptied once its stack has been read */
};

/* To initialise, zero it and set @import. */
struct skimmer {
	struct import *import;
	VEC(struct cpu_context) contexts;
	struct keymap origins; /* of a context and a task, whose bodies are cached apart */
	struct line_prefix *prefixes, *prefix; /* a hash table, and the last one matched */
	unsigned __int128 time; /* time_of() the latest line */
	u32 *slots; /* hash table of offsets into @arena, which holds each struct cached_call */
	char *arena;
	u32 bits, nr_cached, used;
};

struct cpu_context *skim_cpu_context(struct skimmer *skimmer, const struct ftrace_columns *columns);
void skim_learn(struct skimmer *skimmer, struct span body, const struct ftrace_columns *columns,
		u32 edge, u32 task_count);
u32 skim(struct skimmer *skimmer);
void skim_free(struct skimmer *skimmer);

#endif
