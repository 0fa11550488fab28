/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts over time. A thread wakes once an interval, and sends what each count has
 * gained as the "series" and "interval" rows of a snapshot.
 *
 * A gain is marked as sent only once it is in the channel. What does not fit goes
 * with a later interval, so a slow reader loses resolution and never a call.
 */
#ifndef KMAG_INTERVALS_INTERVAL_STREAM_H
#define KMAG_INTERVALS_INTERVAL_STREAM_H

#include <linux/types.h>

struct kmag_recording;

/* What has been sent of one count. */
struct kmag_sent_count {
	u64 calls;
	u32 series; /* 0 until its name has been sent */
} __packed __aligned(4);

int kmag_stream_create(struct kmag_recording *rec);
void kmag_stream_destroy(struct kmag_recording *rec);
void kmag_stream_start(struct kmag_recording *rec);
void kmag_stream_stop(struct kmag_recording *rec);
int kmag_stream_send(struct kmag_recording *rec);

#endif
