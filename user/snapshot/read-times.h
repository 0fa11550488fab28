/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the rows of a snapshot that hold CPU time, waits and their accounts. */
#ifndef KMAG_SNAPSHOT_READ_TIMES_H
#define KMAG_SNAPSHOT_READ_TIMES_H

#include "snapshot/read-chains.h"

/* Each of these takes the rest of a row after its keyword. */
int read_cpu_time(struct chain_reader *reader, char *line);
int read_wait(struct chain_reader *reader, char *line);
int read_account(struct chain_reader *reader, char *line);

#endif
