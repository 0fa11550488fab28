/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a ring that is off into rows of a snapshot. It allocates nothing, and takes no lock. */
#ifndef KMAG_FLIGHT_RING_READER_H
#define KMAG_FLIGHT_RING_READER_H

#include "flight/flight-state.h"

/* The entries after a KMAG_ENTRY_OWNER, which hold the task's name. */
#define KMAG_OWNER_DATA (sizeof(union kmag_comm) / sizeof(u32))

/* The room for a row, which is also a line that printk() takes whole. */
#define KMAG_ROW_SIZE 768

/* Returns the ID of @node's "chain" row, or 0 if it gets none. */
typedef u32 kmag_chain_id_fn(void *context, u32 node);

struct kmag_ring_reader {
	/* The caller sets these. */
	const struct kmag_flight *flight;
	kmag_chain_id_fn *chain_id;
	void *context;
	bool (*counts)(void *context, u32 node); /* NULL to read whole rings */

	int cpu;
	const struct kmag_ring *ring;
	u32 position, end, last_epoch;
	u32 epoch;
	struct kmag_owner owner, previous;
	bool has_previous;
	u64 ns;
};

bool kmag_ring_reader_start(struct kmag_ring_reader *reader, int cpu, unsigned int most);
size_t kmag_ring_read_row(struct kmag_ring_reader *reader, char *row);
size_t kmag_cause_row(const struct kmag_ring_reader *reader, char *row);

#endif
