/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ring of a trace: a relay channel in which each CPU writes its own buffer, from any
 * context. Writers and readers share no lock.
 *
 * relay publishes its offset before the data is written, and has no barriers. So the reader
 * uses a separate head, which the writer releases after each whole record.
 */
#ifndef KMAG_TRACE_EVENT_RING_H
#define KMAG_TRACE_EVENT_RING_H

#include <linux/relay.h>

/* Positions in bytes since the ring was opened, the padding of sub-buffers included. */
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

/* From reserve to commit, the caller keeps all other writers on this CPU out. */
void *kmag_ring_reserve(struct kmag_ring *ring, size_t max_bytes);
void kmag_ring_commit(struct kmag_ring *ring, size_t size);

static inline unsigned long kmag_ring_head(struct kmag_ring *ring)
{
	return raw_cpu_ptr(ring->ends)->head;
}

#endif
