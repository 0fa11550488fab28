/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Answers many DWARF queries in one pass over the compilation units that hold their addresses, on
 * several threads.
 */
#ifndef KMAG_DEBUGINFO_RUN_QUERIES_H
#define KMAG_DEBUGINFO_RUN_QUERIES_H

#include <pthread.h>

#include "debuginfo/debug-file.h"
#include "debuginfo/dwarf-query.h"

/* Reads from the disk what queries will need, while the caller does other work. */
struct read_ahead {
	const struct debug_file *file; /* NULL unless the thread has been started */
	query_list queries;
	pthread_t thread;
};

/* Takes @queries over. @file must stay open until read_ahead_finish(). */
void read_ahead_start(struct read_ahead *ahead, const struct debug_file *file, query_list queries);
void read_ahead_finish(struct read_ahead *ahead);

/* With DWARF, this also sorts @queries by address. */
void run_queries(const struct debug_file *file, query_list *queries);
void queries_free(query_list *queries);

#endif
