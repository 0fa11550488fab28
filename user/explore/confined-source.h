/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads source text for the explorer's page. A recording can name any file, so only files inside
 * the source trees are read.
 */
#ifndef KMAG_EXPLORE_CONFINED_SOURCE_H
#define KMAG_EXPLORE_CONFINED_SOURCE_H

#include "report/listing.h"

void keep_kernel_trees(string_list *trees);
int read_confined_source(const string_list *trees, const struct listing *listing,
			 string_list *lines);

#endif
