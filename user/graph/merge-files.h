/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds up recordings, which may be of different kernels. */
#ifndef KMAG_GRAPH_MERGE_FILES_H
#define KMAG_GRAPH_MERGE_FILES_H

#include "debuginfo/debuginfo.h"

int merge_files(struct profile *total, const string_list *paths, const struct debug_search *search);

#endif
