/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads "series" and "interval" rows, from a snapshot or straight from the module. */
#ifndef KMAG_SNAPSHOT_READ_INTERVALS_H
#define KMAG_SNAPSHOT_READ_INTERVALS_H

#include "snapshot/read-fields.h"
#include "snapshot/row-ids.h"

struct series_reader {
	struct profile *profile;
	bool only_sums; /* as in struct interval_use */
	struct row_ids ids; /* to the index in profile->edges */
	struct last_edge last_edge;
	VEC(u64) calls_by_edge;
	u64 calls;
};

/* Each of these takes the rest of a row after its keyword. */
int read_series(struct series_reader *reader, char *line);
int read_interval(struct series_reader *reader, char *line);

int read_stream(void *reader, char *lines, size_t size);
void series_reader_free(struct series_reader *reader);

#endif
