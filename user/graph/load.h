/* SPDX-License-Identifier: GPL-2.0-only */
/* What every reading verb does first: read, resolve and select, as its options say. */
#ifndef KMAG_GRAPH_LOAD_H
#define KMAG_GRAPH_LOAD_H

#include "cli/verb.h"
#include "debuginfo/debuginfo.h"
#include "graph/view.h"

extern const struct option selection_options[];
extern const struct option debug_options[];
extern const struct option symmap_options[];
extern struct selection selection;
extern struct debug_search debug_search;

/* clang-format off */
#define INPUT_OPTIONS \
	{ "Selection", selection_options }, { "Debug files", debug_options }, { "", symmap_options }
/* clang-format on */

enum input_flags {
	/* The output is for programs, which must not get a guess for an answer. */
	INPUT_EXACT = BIT(0),
	INPUT_NEEDS_SOURCE = BIT(1),
	INPUT_NEEDS_INTERVALS = BIT(2),
	/* The output itself shows the loss, on the terminal. */
	INPUT_SHOWS_LOSS = BIT(3),
	INPUT_ALL_CALLS = BIT(4), /* the sites that never ran, too */
	INPUT_MAY_BE_EMPTY = BIT(5),
	INPUT_NOT_INLINED = BIT(6), /* whatever --inline says */
	INPUT_NEEDS_CHAINS = BIT(7),
	INPUT_KEEPS_INTERVALS = BIT(8), /* if there are any, for later */
};

struct input {
	const char *path;
	struct profile profile;
	const char *missing; /* a note on the debug files that were not found, or NULL */
	struct graph graph;
	bool is_prepared; /* @graph has all calls, and no marks yet */
	const char *why_empty; /* NULL if the selection has something */
};

bool chooses_event(const struct option *option);
const char *input_path(const struct arguments *arguments);
int input_read_profile(const char *path, struct profile *profile);
int input_read(struct input *input, const char *path, u32 flags);
const char *input_shortcoming(const struct input *input);
void input_prepare(struct input *input);
int input_select(struct input *input, u32 flags);
int input_load(struct input *input, const char *path, u32 flags);
void input_free(struct input *input);

#endif
