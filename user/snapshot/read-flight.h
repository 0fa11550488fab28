/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the lines of a snapshot that hold a flight recording's rings and its trigger. */
#ifndef KMAG_SNAPSHOT_READ_FLIGHT_H
#define KMAG_SNAPSHOT_READ_FLIGHT_H

#include "snapshot/read-chains.h"

/* Each of these takes the rest of a line after its keyword. */
int read_last(struct chain_reader *reader, char *line);
int read_steps(struct chain_reader *reader, char *line);
int read_trigger(struct chain_reader *reader, char *line);

#endif
