/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the rows of a snapshot that hold call chains, their tasks, and hand-offs. */
#ifndef KMAG_SNAPSHOT_READ_CHAINS_H
#define KMAG_SNAPSHOT_READ_CHAINS_H

#include "model/profile.h"
#include "snapshot/row-ids.h"

struct chain_reader {
	struct profile *profile;
	struct row_ids pair_ids; /* to the index in @pairs */
	struct row_ids chain_ids; /* to the index in profile->chains */
	VEC(struct edge) pairs;
	index_list depths; /* indexed like profile->chains */
	struct row_ids comm_ids; /* a chain's ID to the index in @comms */
	string_list comms;
	u64 handoffs, ns, task_calls, time_ns, time_counts; /* sums over the rows so far */
	u64 unknown_handoffs; /* part of @handoffs that was skipped for its unknown kind */
};

/* Each of these takes the rest of a row after its keyword. */
int read_pair(struct chain_reader *reader, char *line);
int read_comm(struct chain_reader *reader, char *line);
int read_task_calls(struct chain_reader *reader, char *line);
int read_chain(struct chain_reader *reader, char *line);
int read_handoff(struct chain_reader *reader, char *line);
int read_unchained(struct chain_reader *reader, char *line);

int take_chain_id(struct chain_reader *reader, char **line, u32 *chain);
void chain_reader_free(struct chain_reader *reader);

#endif
