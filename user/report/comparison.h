/* SPDX-License-Identifier: GPL-2.0-only */
/* What pictures are drawn of: a recording, or how it differs from a base. */
#ifndef KMAG_REPORT_COMPARISON_H
#define KMAG_REPORT_COMPARISON_H

#include "graph/load.h"
#include "report/call-tree.h"
#include "report/timeline.h"

extern const struct option base_options[];

struct subject {
	struct input input;
	struct input base; /* without a path if there is none */
	struct graph diff;
	struct graph *graph; /* the input's, or the diff */
	const char *why_empty; /* NULL if the selection has something */
};

int subject_read(struct subject *subject, const char *path, const char *base, u32 flags);
int subject_select(struct subject *subject, u32 flags);
void subject_prepare(struct subject *subject);
int subject_timeline(const struct subject *subject, struct timeline *timeline,
		     struct time_range range);
int subject_tree(const struct subject *subject, struct tree *tree);
void subject_free(struct subject *subject);

#endif
