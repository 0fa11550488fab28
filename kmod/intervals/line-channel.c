// SPDX-License-Identifier: GPL-2.0-only
/* Writes whole lines to a relay channel, and gives them to readers a sub-buffer at a time. */
#include <kmag/device.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/lockdown.h"
#include "base/relay-files.h"
#include "intervals/line-channel.h"

/* Nests inside kmag_lock. Readers take no other lock, so closing can wait for them. */
static DEFINE_MUTEX(kmag_channel_lock);

/* Move the oldest sub-buffer to @chunk, and return its length. */
static size_t kmag_channel_take(struct rchan_buf *buf, char *chunk)
{
	size_t index = buf->subbufs_consumed % KMAG_CHANNEL_CHUNKS, len;

	lockdep_assert_held(&kmag_channel_lock);

	if (buf->subbufs_produced == buf->subbufs_consumed) {
		/* relay marks a full buffer by an offset past the end of the sub-buffer. */
		if (!buf->offset || buf->offset > KMAG_STREAM_CHUNK)
			return 0;
		relay_switch_subbuf(buf, 0);
	}
	len = KMAG_STREAM_CHUNK - buf->padding[index];
	memcpy(chunk, buf->start + index * KMAG_STREAM_CHUNK, len);
	relay_subbufs_consumed(buf->chan, buf->cpu, 1);
	return len;
}

/* This never waits for data: it returns 0 if there is none. */
static ssize_t kmag_channel_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct rchan_buf *buf = file->private_data;
	ssize_t len = kmag_check_lockdown();
	char *chunk;

	if (len || size < KMAG_STREAM_CHUNK)
		return len ?: -EINVAL;
	/*
	 * Copy through a buffer, since a page fault under the lock could stall the writer for
	 * ever.
	 */
	chunk = kvmalloc(KMAG_STREAM_CHUNK, GFP_KERNEL);
	if (!chunk)
		return -ENOMEM;

	/* relay creates the file a moment before the buffer is ready. */
	mutex_lock(&kmag_channel_lock);
	if (buf == READ_ONCE(*per_cpu_ptr(buf->chan->buf, buf->cpu)))
		len = kmag_channel_take(buf, chunk);
	mutex_unlock(&kmag_channel_lock);

	if (copy_to_user(to, chunk, len))
		len = -EFAULT;
	kvfree(chunk);
	return len;
}

static const struct file_operations kmag_channel_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.read = kmag_channel_read,
};

static struct dentry *kmag_channel_create_file(const char *name, struct dentry *parent,
					       umode_t mode, struct rchan_buf *buf, int *is_global)
{
	return kmag_relay_create_file(name, buf, &kmag_channel_fops);
}

static const struct rchan_callbacks kmag_channel_callbacks = {
	.create_buf_file = kmag_channel_create_file,
	.remove_buf_file = kmag_relay_remove_file,
};

struct rchan *kmag_channel_open(void)
{
	return kmag_relay_open(KMAG_CHANNEL_CHUNKS, &kmag_channel_callbacks, NULL);
}

void kmag_channel_close(struct rchan *channel)
{
	relay_close(channel);
}

/* Returns -EAGAIN, and writes nothing, if the reader has left no room. */
int kmag_channel_write(struct rchan *channel, int cpu, const char *line, size_t len)
{
	struct rchan_buf *buf = READ_ONCE(*per_cpu_ptr(channel->buf, cpu));
	int err = -EAGAIN;

	/* relay gives a CPU its buffer only when the CPU first comes up. */
	if (!buf)
		return -ENODEV;

	mutex_lock(&kmag_channel_lock);
	if (buf->offset + len <= KMAG_STREAM_CHUNK || relay_switch_subbuf(buf, len)) {
		memcpy(buf->data + buf->offset, line, len);
		buf->offset += len;
		err = 0;
	}
	mutex_unlock(&kmag_channel_lock);
	return err;
}
