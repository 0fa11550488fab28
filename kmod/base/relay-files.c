// SPDX-License-Identifier: GPL-2.0-only
/* Relay channels with a debugfs file for each CPU. Intervals and traces supply their own read(). */
#include <kmag/device.h>
#include <linux/cpu.h>
#include <linux/debugfs.h>

#include "base/relay-files.h"

struct dentry *kmag_debugfs_dir;

struct dentry *kmag_relay_create_file(const char *name, struct rchan_buf *buf,
				      const struct file_operations *fops)
{
	/*
	 * relay sets buf->cpu only after this callback. If the callback failed, relay would
	 * clean up the buffer of CPU 0.
	 */
	if (kstrtouint(name + strlen(KMAG_STREAM_FILE), 10, &buf->cpu))
		return NULL;
	return debugfs_create_file(name, 0400, kmag_debugfs_dir, buf, fops);
}

/*
 * debugfs_remove() waits for running reads and fails later ones, so relay may then free the
 * buffer.
 */
int kmag_relay_remove_file(struct dentry *dentry)
{
	debugfs_remove(dentry);
	return 0;
}

/* Each CPU gets @nr_chunks sub-buffers of KMAG_STREAM_CHUNK bytes. Returns NULL on failure. */
struct rchan *kmag_relay_open(unsigned int nr_chunks, const struct rchan_callbacks *callbacks,
			      void *data)
{
	struct rchan *channel;

	/* A CPU that came online during relay_open() would get no buffer. */
	cpus_read_lock();
	channel = relay_open(KMAG_STREAM_FILE, kmag_debugfs_dir, KMAG_STREAM_CHUNK, nr_chunks,
			     callbacks, data);
	cpus_read_unlock();
	return channel;
}
