/* SPDX-License-Identifier: GPL-2.0-only */
/* Relay channels with a debugfs file for each CPU. */
#ifndef KMAG_BASE_RELAY_FILES_H
#define KMAG_BASE_RELAY_FILES_H

#include <linux/relay.h>

/* The directory of all kmag's files. kmag_debugfs_init() creates it. */
extern struct dentry *kmag_debugfs_dir;

struct rchan *kmag_relay_open(unsigned int nr_chunks, const struct rchan_callbacks *callbacks,
			      void *data);

/* For a channel's create_buf_file and remove_buf_file callbacks. */
struct dentry *kmag_relay_create_file(const char *name, struct rchan_buf *buf,
				      const struct file_operations *fops);
int kmag_relay_remove_file(struct dentry *dentry);

#endif
