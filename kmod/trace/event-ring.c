// SPDX-License-Identifier: GPL-2.0-only
/* Reserves, commits and reads the records of a trace in a relay channel. */
#include <linux/uaccess.h>

#include "base/lockdown.h"
#include "base/relay-files.h"
#include "trace/event-ring.h"

/* Copy whole records, at most a sub-buffer of them. Returns their size, or 0 if there are none. */
static ssize_t kmag_event_ring_take(struct kmag_event_ring_ends *ends, struct rchan_buf *buf,
				    char __user *to)
{
	/* Pairs with kmag_event_ring_commit(). Before the first commit, @buf may not be ready. */
	unsigned long head = smp_load_acquire(&ends->head);
	size_t size = 0;

	while (!size && ends->tail != head) {
		unsigned long start = round_down(ends->tail, KMAG_STREAM_CHUNK);
		size_t index = start / KMAG_STREAM_CHUNK % buf->chan->n_subbufs;
		const char *chunk = buf->start + index * KMAG_STREAM_CHUNK;
		bool finished = head - start >= KMAG_STREAM_CHUNK;
		size_t from = ends->tail - start;

		size = (finished ? KMAG_STREAM_CHUNK - buf->padding[index] : head - start) - from;
		if (copy_to_user(to, chunk + from, size))
			return -EFAULT;
		ends->tail = finished ? start + KMAG_STREAM_CHUNK : head;
		if (finished) {
			/* The copy must be complete before the writer sees room there. */
			smp_mb();
			relay_subbufs_consumed(buf->chan, buf->cpu, 1);
		}
	}
	return size;
}

/* This never waits for data: it returns 0 if there is none. */
static ssize_t kmag_event_ring_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct rchan_buf *buf = file->private_data;
	struct kmag_event_ring *ring = buf->chan->private_data;
	ssize_t ret;

	if (size < KMAG_STREAM_CHUNK)
		return -EINVAL;
	ret = kmag_check_lockdown() ?: mutex_lock_killable(&ring->readers);
	if (ret)
		return ret;
	ret = kmag_event_ring_take(per_cpu_ptr(ring->ends, buf->cpu), buf, to);
	mutex_unlock(&ring->readers);
	return ret;
}

static const struct file_operations kmag_event_ring_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.read = kmag_event_ring_read,
};

static struct dentry *kmag_event_ring_create_file(const char *name, struct dentry *parent,
						  umode_t mode, struct rchan_buf *buf,
						  int *is_global)
{
	return kmag_relay_create_file(name, buf, &kmag_event_ring_fops);
}

static const struct rchan_callbacks kmag_event_ring_callbacks = {
	.create_buf_file = kmag_event_ring_create_file,
	.remove_buf_file = kmag_relay_remove_file,
};

/* The caller calls kmag_event_ring_close() even if this fails. */
int kmag_event_ring_open(struct kmag_event_ring *ring, unsigned int nr_chunks)
{
	mutex_init(&ring->readers);
	ring->ends = alloc_percpu(struct kmag_event_ring_ends);
	if (!ring->ends)
		return -ENOMEM;
	ring->channel = kmag_relay_open(nr_chunks, &kmag_event_ring_callbacks, ring);
	return ring->channel ? 0 : -ENOMEM;
}

void kmag_event_ring_close(struct kmag_event_ring *ring)
{
	relay_close(ring->channel);
	free_percpu(ring->ends);
}
