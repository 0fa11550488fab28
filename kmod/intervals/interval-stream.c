// SPDX-License-Identifier: GPL-2.0-only
/* The thread that sends, once an interval, how much each count has grown. */
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "base/mutex.h"
#include "base/stopwatch.h"
#include "chains/chain-state.h"
#include "count/cpu-counts.h"
#include "intervals/interval-stream.h"
#include "intervals/line-channel.h"
#include "symbols/namer.h"

#define KMAG_DELTAS_PER_LINE 128

struct kmag_stream {
	struct kmag_counts *counts;
	struct kmag_chains *chains; /* NULL without chains */
	const struct kmag_stopwatch *stopwatch;
	u64 interval_ns;

	struct rchan *channel;
	struct task_struct *thread;
	u32 nr_series;
	unsigned int nr_late; /* intervals that could not be sent in full */

	/* The CPU whose counts are being sent, and the deltas collected for the next line. */
	int cpu;
	u64 from_ns, to_ns;
	unsigned int nr_deltas;
	struct kmag_delta {
		struct kmag_sent_count *sent;
		u64 calls;
	} deltas[KMAG_DELTAS_PER_LINE];
	char line[KMAG_EDGE_TEXT_MAX + 64];

	u64 sent_ns[]; /* by CPU: the time up to which all its counts have been sent */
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

static int kmag_send_table(struct kmag_stream *stream, struct kmag_cpu_counts *own,
			   struct kmag_namer *namer)
{
	struct kmag_slot *slot;
	int err = 0;

	kmag_table_for_each(slot, own->table) {
		struct kmag_sent_count *sent = &own->sent[slot - own->table->slots];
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

static int kmag_send_cpu(struct kmag_stream *stream, int cpu, u64 now, struct kmag_namer *namer)
{
	struct kmag_cpu_counts *own = &stream->counts->cpus[cpu];
	int err;

	stream->cpu = cpu;
	stream->from_ns = stream->sent_ns[cpu];
	stream->to_ns = now;
	stream->nr_deltas = 0;

	err = kmag_send_table(stream, own, namer);
	if (!err && own->archived)
		err = kmag_send_archive(stream, &stream->counts->archive);
	err = err ?: kmag_send_deltas(stream);
	if (!err)
		stream->sent_ns[cpu] = now;
	return err;
}

/* Send all that has not been sent. Returns -EAGAIN if the channel had no room for some of it. */
int kmag_stream_send(struct kmag_stream *stream)
{
	struct kmag_namer *namer = kmag_namer_create();
	u64 now = kmag_stopwatch_read(stream->stopwatch);
	int cpu, err = 0;

	lockdep_assert_held(&kmag_lock);

	if (!namer)
		return -ENOMEM;
	kmag_chains_sum_pairs(stream->chains, stream->counts);
	for_each_cpu(cpu, stream->counts->wanted) {
		/* A CPU that is plugged in later starts with the interval in which it arrives. */
		if (kmag_table_of(stream->counts, cpu))
			err = kmag_send_cpu(stream, cpu, now, namer) ?: err;
		else
			stream->sent_ns[cpu] = now;
	}
	kmag_namer_destroy(namer);
	return err;
}

static int kmag_stream_thread(void *data)
{
	struct kmag_stream *stream = data;
	ktime_t next = stream->stopwatch->started_ns;

	for (;;) {
		/* If sending took longer than an interval, skip the deadlines that have passed. */
		next += stream->interval_ns *
			(1 + div64_u64(ktime_get() - next, stream->interval_ns));
		for (;;) {
			set_current_state(TASK_IDLE);
			if (kthread_should_stop() || !schedule_hrtimeout(&next, HRTIMER_MODE_ABS))
				break;
		}
		__set_current_state(TASK_RUNNING);
		if (kthread_should_stop())
			return 0;

		mutex_lock(&kmag_lock);
		if (kmag_stream_send(stream))
			stream->nr_late++;
		mutex_unlock(&kmag_lock);
	}
}

/* @counts, @chains and @stopwatch must outlive the stream. Returns an ERR_PTR() on failure. */
struct kmag_stream *kmag_stream_create(struct kmag_counts *counts, struct kmag_chains *chains,
				       const struct kmag_stopwatch *stopwatch, u64 interval_ns)
{
	struct kmag_stream *stream = kvzalloc(struct_size(stream, sent_ns, nr_cpu_ids), GFP_KERNEL);
	struct task_struct *thread;

	if (!stream)
		return ERR_PTR(-ENOMEM);
	stream->counts = counts;
	stream->chains = chains;
	stream->stopwatch = stopwatch;
	stream->interval_ns = interval_ns;
	stream->channel = kmag_channel_open();
	if (!stream->channel) {
		kvfree(stream);
		return ERR_PTR(-ENOMEM);
	}

	thread = kthread_create(kmag_stream_thread, stream, "kmag-stream");
	if (IS_ERR(thread)) {
		kmag_stream_destroy(stream);
		return ERR_CAST(thread);
	}
	stream->thread = thread;
	return stream;
}

/* kmag_stream_stop() must have ended the thread. */
void kmag_stream_destroy(struct kmag_stream *stream)
{
	if (!stream)
		return;
	kmag_channel_close(stream->channel);
	kvfree(stream);
}

/* The intervals count from the stopwatch's start, so it must be running. */
void kmag_stream_start(struct kmag_stream *stream)
{
	if (stream)
		wake_up_process(stream->thread);
}

/* End the thread. It takes kmag_lock, so the caller must not hold that. */
void kmag_stream_stop(struct kmag_stream *stream)
{
	lockdep_assert_not_held(&kmag_lock);

	if (!stream || !stream->thread)
		return;
	kthread_stop(stream->thread);
	stream->thread = NULL;
}

struct task_struct *kmag_stream_task(const struct kmag_stream *stream)
{
	return stream->thread;
}

unsigned int kmag_stream_nr_late(const struct kmag_stream *stream)
{
	return stream ? stream->nr_late : 0;
}
