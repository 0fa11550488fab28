/* SPDX-License-Identifier: GPL-2.0-only */
/* The fast way through a function trace: lines like earlier ones are counted without parsing. */
#ifndef KMAG_IMPORT_FTRACE_SKIM_H
#define KMAG_IMPORT_FTRACE_SKIM_H

#include "import/ftrace-columns.h"
#include "import/import.h"

/* The latest entry of one CPU in one context, which a stack may follow. */
struct cpu_context {
	bool is_call;
	u32 edge;
	u32 cached; /* of that call, or 0 */
	char event[52]; /* empty after a stack */
};

/* A zeroed one, with an import, is ready. */
struct skimmer {
	struct import *import;
	VEC(struct cpu_context) contexts;
	struct line_prefix *prefixes, *prefix; /* all, and the latest */
	unsigned __int128 time; /* the latest line's digits */
	u32 *slots; /* hold memos, which are offsets into... */
	char *arena;
	u32 bits, nr_cached, used;
};

struct cpu_context *skim_cpu_context(struct skimmer *skimmer, const struct ftrace_columns *columns);
void skim_learn(struct skimmer *skimmer, struct span body, const struct ftrace_columns *columns,
		u32 edge);
u32 skim(struct skimmer *skimmer);
void skim_free(struct skimmer *skimmer);

#endif
