/* SPDX-License-Identifier: GPL-2.0-only */
/* The first steps of every verb that reads: read a recording, resolve it, and select from it. */
#ifndef KMAG_GRAPH_LOAD_H
#define KMAG_GRAPH_LOAD_H

#include "debuginfo/debuginfo.h"
#include "graph/view.h"

#define DEFAULT_RECORDING "kmag.snap"

/* What the user asked for. Zeroed options load everything, with the usual debug files. */
struct load_options {
	/* Used while reading. */
	const char *event; /* the one to take from a file of samples; NULL for the first */
	struct debug_search debug;
	const char *symmap; /* a file of name|path lines, used in place of debug files */

	/* Used while selecting. */
	struct selection selection;
	const struct weight_choice *weight; /* or NULL */
	bool show_inlined;
	bool raw; /* repair no tail calls, and fold no clones */
};

/* What the output needs from the recording, and what it does itself. */
enum load_flags {
	/* Programs read the output, so log the remarks. */
	LOAD_EXACT = BIT(0),
	LOAD_NEEDS_SOURCE = BIT(1),
	LOAD_NEEDS_INTERVALS = BIT(2),
	LOAD_NEEDS_CHAINS = BIT(3),
	LOAD_KEEP_INTERVALS = BIT(4), /* if there are any, though they are not required */
	LOAD_ALL_SITES = BIT(5), /* also resolve the call sites that never ran */
	LOAD_SHOWS_LOSS = BIT(6), /* the output reports lost calls, so the log need not */
	LOAD_NO_INLINED = BIT(7), /* ignore @show_inlined */
	LOAD_KEEP_CALLS = BIT(8), /* the calls in order of another tracer, if it has them */
	LOAD_BY_CPU = BIT(9), /* the output has a number for each CPU */
	LOAD_KEEP_TASKS = BIT(10), /* the function tracer's calls for each task */
	LOAD_NEEDS_TASKS = BIT(11),
	LOAD_SHOWS_ACCOUNT = BIT(12), /* so it has something to show even if no path has a time */
	LOAD_NEEDS_LINES = BIT(13),
};

struct loaded_recording {
	const char *path;
	struct profile profile;
	const char *missing_debug; /* the debug files not found, to follow "there is"; or NULL */
	struct graph graph;
	bool has_all_calls; /* in @graph, which then serves every selection that takes them all */
	struct graph_view view;
};

int read_unresolved(const char *path, struct profile *profile);
int recording_read(struct loaded_recording *recording, const char *path,
		   const struct load_options *options, u32 flags);
void recording_prebuild(struct loaded_recording *recording);
int recording_select(struct loaded_recording *recording, const struct load_options *options,
		     u32 flags);
int recording_load(struct loaded_recording *recording, const char *path,
		   const struct load_options *options, u32 flags);
void recording_free(struct loaded_recording *recording);

/* The metric that --weight names, or NULL for the recording's own counts. */
static inline const struct metric *chosen_metric(const struct load_options *options)
{
	return options->weight ? options->weight->metric : NULL;
}

#endif
