// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "intervals/line-channel.h"
#include "recording/recording.h"
#include "symbols/namer.h"

#define KMAG_DELTAS_PER_LINE 128

struct kmag_stream {
	struct rchan *channel;
	struct task_struct *thread;
	u32 nr_series;

	/* The CPU whose turn it is, and the gains that wait for their line. */
	int cpu;
	u64 from_ns, to_ns;
	unsigned int nr_deltas;
	struct kmag_delta {
		struct kmag_sent_count *sent;
		u64 calls;
	} deltas[KMAG_DELTAS_PER_LINE];
	char line[KMAG_EDGE_TEXT_MAX + 64];
};

static_assert(KMAG_DELTAS_PER_LINE * sizeof(" 4294967295:18446744073709551615") <
	      KMAG_EDGE_TEXT_MAX);

static int kmag_send_deltas(struct kmag_stream *stream)
{
	struct kmag_delta *delta, *end = stream->deltas + stream->nr_deltas;
	char *out = stream->line;
	int err;

	if (!stream->nr_deltas)
		return 0;
	stream->nr_deltas = 0;

	out += sprintf(out, "interval\t%llu\t%llu", stream->from_ns, stream->to_ns);
	for (delta = stream->deltas; delta < end; delta++)
		out += sprintf(out, "\t%u:%llu", delta->sent->series, delta->calls);
	*out++ = '\n';

	err = kmag_channel_write(stream->channel, stream->cpu, stream->line, out - stream->line);
	for (delta = stream->deltas; !err && delta < end; delta++)
		delta->sent->calls += delta->calls;
	return err;
}

static int kmag_send_name(struct kmag_stream *stream, struct kmag_sent_count *sent,
			  const char *text)
{
	int len, err;

	if (IS_ERR(text))
		return PTR_ERR(text);
	len = sprintf(stream->line, "series\t%u\t%d\t%s\n", stream->nr_series + 1, stream->cpu,
		      text);
	err = kmag_channel_write(stream->channel, stream->cpu, stream->line, len);
	if (!err)
		sent->series = ++stream->nr_series;
	return err;
}

static int kmag_add_delta(struct kmag_stream *stream, struct kmag_sent_count *sent, u64 calls)
{
	stream->deltas[stream->nr_deltas++] = (struct kmag_delta){ sent, calls - sent->calls };
	cond_resched();
	return stream->nr_deltas == KMAG_DELTAS_PER_LINE ? kmag_send_deltas(stream) : 0;
}

static int kmag_send_table(struct kmag_stream *stream, struct kmag_cpu *counts,
			   struct kmag_namer *namer)
{
	struct kmag_slot *slot;
	int err = 0;

	kmag_table_for_each(slot, counts->table) {
		struct kmag_sent_count *sent = &counts->sent[slot - counts->table->slots];
		u64 key = READ_ONCE(slot->key);
		u64 calls = key ? local64_read(&slot->calls) : 0;

		if (!calls || calls == sent->calls)
			continue;
		if (!sent->series)
			err = kmag_send_name(stream, sent, kmag_name_edge(namer, key));
		err = err ?: kmag_add_delta(stream, sent, calls);
		if (err)
			break;
	}
	return err;
}

static int kmag_send_archive(struct kmag_stream *stream, struct kmag_archive *archive)
{
	struct kmag_archive_row *row;
	int bucket, err = 0;

	hash_for_each(archive->rows, bucket, row, node) {
		if (row->cpu != stream->cpu || row->calls == row->sent.calls)
			continue;
		if (!row->sent.series)
			err = kmag_send_name(stream, &row->sent, row->text);
		err = err ?: kmag_add_delta(stream, &row->sent, row->calls);
		if (err)
			return err;
	}
	return 0;
}

static int kmag_send_cpu(struct kmag_recording *rec, int cpu, u64 now, struct kmag_namer *namer)
{
	struct kmag_stream *stream = rec->stream;
	struct kmag_cpu *counts = &rec->cpus[cpu];
	int err;

	stream->cpu = cpu;
	stream->from_ns = counts->sent_ns;
	stream->to_ns = now;
	stream->nr_deltas = 0;

	err = kmag_send_table(stream, counts, namer);
	if (!err && counts->archived)
		err = kmag_send_archive(stream, &rec->archive);
	err = err ?: kmag_send_deltas(stream);
	if (!err)
		counts->sent_ns = now;
	return err;
}

/* Send all that is unsent. Returns -EAGAIN if some of it has to wait. */
int kmag_stream_send(struct kmag_recording *rec)
{
	struct kmag_namer *namer = kmag_namer_create();
	u64 now = kmag_recording_duration(rec);
	int cpu, err = 0;

	lockdep_assert_held(&kmag_lock);

	if (!namer)
		return -ENOMEM;
	for_each_cpu(cpu, rec->wanted) {
		/* A CPU that is plugged in later starts with the interval in which it came. */
		if (kmag_table_of(rec, cpu))
			err = kmag_send_cpu(rec, cpu, now, namer) ?: err;
		else
			rec->cpus[cpu].sent_ns = now;
	}
	kmag_namer_destroy(namer);
	return err;
}

static int kmag_stream_thread(void *data)
{
	struct kmag_recording *rec = data;
	ktime_t next = rec->started_ns;

	for (;;) {
		/* After a slow round, skip the intervals that it overran. */
		next += rec->interval_ns * (1 + div64_u64(ktime_get() - next, rec->interval_ns));
		for (;;) {
			set_current_state(TASK_IDLE);
			if (kthread_should_stop() || !schedule_hrtimeout(&next, HRTIMER_MODE_ABS))
				break;
		}
		__set_current_state(TASK_RUNNING);
		if (kthread_should_stop())
			return 0;

		mutex_lock(&kmag_lock);
		if (kmag_stream_send(rec))
			rec->late_intervals++;
		mutex_unlock(&kmag_lock);
	}
}

/* kmag_stream_destroy() also cleans up after a failure. */
int kmag_stream_create(struct kmag_recording *rec)
{
	struct kmag_stream *stream = kvzalloc(sizeof(*stream), GFP_KERNEL);
	struct task_struct *thread;

	if (!stream)
		return -ENOMEM;
	rec->stream = stream;
	stream->channel = kmag_channel_open();
	if (!stream->channel)
		return -ENOMEM;

	thread = kthread_create(kmag_stream_thread, rec, "kmag-stream");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	stream->thread = thread;
	WRITE_ONCE(rec->scope.helper, thread);
	return 0;
}

/* After kmag_stream_stop(). */
void kmag_stream_destroy(struct kmag_recording *rec)
{
	if (!rec->stream)
		return;
	kmag_channel_close(rec->stream->channel);
	kvfree(rec->stream);
}

void kmag_stream_start(struct kmag_recording *rec)
{
	if (rec->stream)
		wake_up_process(rec->stream->thread);
}

/* The thread takes kmag_lock, so the caller must not hold it. */
void kmag_stream_stop(struct kmag_recording *rec)
{
	lockdep_assert_not_held(&kmag_lock);

	if (!rec->stream || !rec->stream->thread)
		return;
	kthread_stop(rec->stream->thread);
	rec->stream->thread = NULL;
	WRITE_ONCE(rec->scope.helper, NULL);
}
