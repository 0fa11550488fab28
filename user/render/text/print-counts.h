/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the reports on counts: by a grouping, along chains, as a diff, or beside the source. */
#ifndef KMAG_RENDER_TEXT_PRINT_COUNTS_H
#define KMAG_RENDER_TEXT_PRINT_COUNTS_H

#include "render/table-format.h"
#include "report/coverage.h"
#include "report/groupings.h"

int print_grouping(FILE *out, const struct graph_view *view, const struct grouping *grouping,
		   const struct table_options *options);
int print_chains(FILE *out, const struct graph_view *view, bool stacks,
		 const struct table_options *options);
int print_diff(FILE *out, const struct graph_view *diff, const struct grouping *grouping,
	       const struct table_options *options);
int print_listings(FILE *out, const struct graph_view *view, const string_list *globs,
		   const struct coverage *idle, const string_list *source_trees);

#endif
