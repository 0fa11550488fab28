/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Answers many DWARF queries in one pass over the compilation units that hold their addresses, on
 * several threads.
 */
#ifndef KMAG_DEBUGINFO_RUN_QUERIES_H
#define KMAG_DEBUGINFO_RUN_QUERIES_H

#include "debuginfo/debug-file.h"
#include "debuginfo/dwarf-query.h"

/* Also sorts @queries by address. */
void run_queries(const struct debug_file *file, query_list *queries);
void queries_free(query_list *queries);

#endif
