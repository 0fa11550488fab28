/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A relay channel that each CPU writes for itself, from any context, and that
 * is read from the files of channel.h. Writers and readers share no lock.
 *
 * Relay publishes its offset before the data, and orders neither. So the reader goes
 * by a position of our own, which the writer releases after each whole record.
 */
#ifndef KMAG_TRACE_EVENT_RING_H
#define KMAG_TRACE_EVENT_RING_H

#include <linux/relay.h>

/* In bytes since the start, with each sub-buffer counted whole. */
struct kmag_ring_ends {
	unsigned long head;
	unsigned long tail;
};

struct kmag_ring {
	struct rchan *channel;
	struct kmag_ring_ends __percpu *ends;
	struct mutex readers;
};

int kmag_ring_open(struct kmag_ring *ring, unsigned int nr_chunks);
void kmag_ring_close(struct kmag_ring *ring);

/* The caller keeps all other writers off this CPU, from the one to the other. */
void *kmag_ring_reserve(struct kmag_ring *ring, size_t max_bytes);
void kmag_ring_commit(struct kmag_ring *ring, size_t size);

#endif
