/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a snapshot that hold chains and hand-offs. */
#ifndef KMAG_SNAPSHOT_READ_CHAINS_H
#define KMAG_SNAPSHOT_READ_CHAINS_H

#include "model/profile.h"

struct chain_reader {
	struct profile *profile;
	struct keymap pair_ids, chain_ids;
	VEC(struct edge) pairs; /* of each id */
	index_list chains;
	index_list depths; /* of each of the profile's chains */
	u64 handoffs, ns; /* in all */
	u64 unknown_handoffs; /* of those, the ones that were left out */
};

/* These take a row without its keyword. */
int read_pair(struct chain_reader *reader, char *line);
int read_chain(struct chain_reader *reader, char *line);
int read_handoff(struct chain_reader *reader, char *line);
int read_unchained(struct chain_reader *reader, char *line);

void chain_reader_free(struct chain_reader *reader);

#endif
