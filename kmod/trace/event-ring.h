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

#include <kmag/trace.h>
#include <linux/relay.h>

/* Positions in bytes since the ring was opened, the padding of sub-buffers included. */
struct kmag_event_ring_ends {
	unsigned long head;
	unsigned long tail;
};

struct kmag_event_ring {
	struct rchan *channel;
	struct kmag_event_ring_ends __percpu *ends;
	struct mutex readers;
};

int kmag_event_ring_open(struct kmag_event_ring *ring, unsigned int nr_chunks);
void kmag_event_ring_close(struct kmag_event_ring *ring);

/*
 * Returns NULL if the reader has left no room. From reserve to commit, the caller keeps all other
 * writers on this CPU out.
 */
static inline void *kmag_event_ring_reserve(struct kmag_event_ring *ring, size_t max_bytes)
{
	struct rchan_buf *buf = *raw_cpu_ptr(ring->channel->buf);

	if (unlikely(!buf))
		return NULL;
	/* Keep the last byte free, so that the head always lies in the sub-buffer being filled. */
	if (unlikely(buf->offset + max_bytes >= KMAG_STREAM_CHUNK) &&
	    !relay_switch_subbuf(buf, max_bytes))
		return NULL;
	return buf->data + buf->offset;
}

static inline void kmag_event_ring_commit(struct kmag_event_ring *ring, size_t size)
{
	struct rchan_buf *buf = *raw_cpu_ptr(ring->channel->buf);

	buf->offset += size;
	/* Pairs with kmag_event_ring_take(), which reads the record and the last sub-buffer's padding. */
	smp_store_release(&raw_cpu_ptr(ring->ends)->head,
			  buf->subbufs_produced * KMAG_STREAM_CHUNK + buf->offset);
}

static inline unsigned long kmag_event_ring_head(struct kmag_event_ring *ring)
{
	return raw_cpu_ptr(ring->ends)->head;
}

#endif
