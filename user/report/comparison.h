/* SPDX-License-Identifier: GPL-2.0-only */
/* What pictures are drawn of: a recording, or how it differs from a base. */
#ifndef KMAG_REPORT_COMPARISON_H
#define KMAG_REPORT_COMPARISON_H

#include "graph/load.h"
#include "report/call-tree.h"
#include "report/timeline.h"

extern const struct option base_options[];

struct comparison {
	struct input input;
	struct input base; /* without a path if there is none */
	struct graph diff;
	struct graph *graph; /* the input's, or the diff */
	const char *why_empty; /* NULL if the selection has something */
};

int comparison_read(struct comparison *comparison, const char *path, const char *base, u32 flags);
int comparison_select(struct comparison *comparison, u32 flags);
void comparison_prepare(struct comparison *comparison);
int comparison_timeline(const struct comparison *comparison, struct timeline *timeline,
			struct time_range range);
int comparison_tree(const struct comparison *comparison, struct call_tree *tree);
void comparison_free(struct comparison *comparison);

#endif
