/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts over time. A thread wakes once an interval, and sends how much each count has grown,
 * as the "series" and "interval" rows of a snapshot.
 *
 * A delta is marked as sent only once it is in the channel. What does not fit goes with a later
 * interval, so a slow reader loses resolution but never a call.
 */
#ifndef KMAG_INTERVALS_INTERVAL_STREAM_H
#define KMAG_INTERVALS_INTERVAL_STREAM_H

#include <linux/types.h>

struct kmag_chains;
struct kmag_counts;
struct kmag_stopwatch;
struct kmag_stream;

struct kmag_stream *kmag_stream_create(struct kmag_counts *counts, struct kmag_chains *chains,
				       const struct kmag_stopwatch *stopwatch, u64 interval_ns);
void kmag_stream_destroy(struct kmag_stream *stream);
void kmag_stream_start(struct kmag_stream *stream);
void kmag_stream_stop(struct kmag_stream *stream);
int kmag_stream_send(struct kmag_stream *stream);
struct task_struct *kmag_stream_task(const struct kmag_stream *stream);
unsigned int kmag_stream_nr_late(const struct kmag_stream *stream);

#endif
