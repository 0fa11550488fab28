/* SPDX-License-Identifier: GPL-2.0-only */
/* The "series" and "interval" rows, of a snapshot or straight from the module. */
#ifndef KMAG_SNAPSHOT_READ_INTERVALS_H
#define KMAG_SNAPSHOT_READ_INTERVALS_H

#include "model/profile.h"

struct series_reader {
	struct profile *profile;
	bool only_adds_up; /* and keeps no interval, so that memory does not grow with time */
	struct keymap ids;
	index_list edges; /* of each id */
	VEC(u64) calls_by_edge;
	u64 calls;
};

/* These take a row without its keyword. */
int read_series(struct series_reader *reader, char *line);
int read_interval(struct series_reader *reader, char *line);

int read_stream(void *reader, char *lines, size_t size);
void series_reader_free(struct series_reader *reader);

#endif
