/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A relay channel of whole lines, with a buffer and a debugfs file for each CPU.
 *
 * One thread writes for all CPUs, and shares a mutex with the readers. That avoids
 * relay's own read(), which races with writers and which lockdown refuses.
 */
#ifndef KMAG_INTERVALS_LINE_CHANNEL_H
#define KMAG_INTERVALS_LINE_CHANNEL_H

#include <kmag/device.h>
#include <linux/relay.h>

/* The size of each CPU's buffer. */
#define KMAG_CHANNEL_CHUNKS 16
#define KMAG_CHANNEL_BYTES (KMAG_CHANNEL_CHUNKS * KMAG_STREAM_CHUNK)

struct rchan *kmag_channel_open(void);
void kmag_channel_close(struct rchan *channel);
int kmag_channel_write(struct rchan *channel, int cpu, const char *line, size_t len);

#endif
