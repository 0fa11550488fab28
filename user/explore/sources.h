/* SPDX-License-Identifier: GPL-2.0-only */
/* Source text for the page. A recording can name any file; only those of the trees are read. */
#ifndef KMAG_EXPLORE_SOURCES_H
#define KMAG_EXPLORE_SOURCES_H

#include "report/listing.h"

void keep_kernel_trees(string_list *trees);
int read_confined_source(const string_list *trees, const struct listing *listing,
			 string_list *lines);

#endif
