/* SPDX-License-Identifier: GPL-2.0-only */
/* What a picture shows: one recording, or its difference from a base recording. */
#ifndef KMAG_REPORT_COMPARISON_H
#define KMAG_REPORT_COMPARISON_H

#include "graph/diff.h"
#include "graph/load.h"
#include "report/call-tree.h"
#include "report/timeline.h"

struct comparison {
	struct loaded_recording recording;
	struct loaded_recording base; /* its path is NULL if there is no base */
	const struct load_options *options; /* of the latest comparison_read() or _select() */

	/* Set by comparison_select(). */
	struct graph_diff diff;
	const struct graph_view *view; /* the recording's, or that of @diff if there is a base */
};

int comparison_read(struct comparison *comparison, const char *path, const char *base,
		    const struct load_options *options, u32 flags);
int comparison_select(struct comparison *comparison, const struct load_options *options,
		      bool normalize, u32 flags);
void comparison_prebuild(struct comparison *comparison);
int comparison_timeline(const struct comparison *comparison, struct timeline *timeline,
			struct time_range range);
int comparison_tree(const struct comparison *comparison, struct call_tree *tree);
void comparison_free(struct comparison *comparison);

#endif
