// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a recording as a snapshot; docs/snapshot-format.md has the format.
 *
 * The counts are copied and named when the file is opened. After that a reader depends on
 * nothing else, so it may be arbitrarily slow.
 */
#include <linux/cpu.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/utsname.h>

#include "base/memory.h"
#include "chains/dump.h"
#include "flight/dump.h"
#include "recording/snapshot-file.h"
#include "symbols/edge-set.h"
#include "times/dump.h"
#include "trace/kprobes.h"

/* One CPU's count of one edge. */
struct kmag_row {
	u64 key;
	u64 calls;
	struct kmag_row *next; /* the next CPU's count of the same edge */
	int cpu;
};

struct kmag_snapshot {
	char *header;
	struct kmag_row *rows;
	size_t nr_copied; /* rows that were copied from the tables */
	size_t nr_rows; /* rows that are on the edges' lists, and will be printed */
	struct kmag_edge_set edges;
	struct kmag_chain_dump *dump; /* NULL without chains */
	struct kmag_time_dump *times; /* NULL without times */
	struct kmag_flight_dump *flight; /* NULL without rings */
	unsigned int entries;
	u64 calls;
	u64 dropped[]; /* by CPU */
};

static void kmag_snapshot_free(struct kmag_snapshot *snap)
{
	kmag_flight_dump_destroy(snap->flight);
	kmag_time_dump_destroy(snap->times);
	kmag_chain_dump_destroy(snap->dump);
	kvfree(snap->rows);
	kmag_edge_set_free(&snap->edges);
	kfree(snap->header);
	kvfree(snap);
}

/* Returns false if the tables have grown to more than @room rows meanwhile. */
static bool kmag_copy_tables(struct kmag_snapshot *snap, struct kmag_recording *rec, size_t room)
{
	struct kmag_slot *slot;
	size_t nr = 0;
	int cpu;

	for_each_cpu(cpu, rec->counts.cpumask) {
		struct kmag_table *table = kmag_table_of(&rec->counts, cpu);

		kmag_table_for_each(slot, table) {
			u64 key = READ_ONCE(slot->key);
			u64 calls = key ? local64_read(&slot->calls) : 0;

			if (!calls)
				continue;
			if (nr == room)
				return false;
			snap->rows[nr++] = (struct kmag_row){ key, calls, NULL, cpu };
		}
		snap->dropped[cpu] = kmag_counts_dropped(&rec->counts, cpu);
	}
	snap->nr_copied = nr;
	return true;
}

static int kmag_copy_counts(struct kmag_snapshot *snap, struct kmag_recording *rec)
{
	size_t room = 0;
	int cpu;

	kmag_chains_sum_pairs(rec->chains, &rec->counts);
	for_each_cpu(cpu, rec->counts.cpumask)
		room += kmag_counts_edges(&rec->counts, cpu);

	do {
		kvfree(snap->rows);
		room += room / 4 + 256;
		snap->rows = kmag_snapshot_alloc(room + rec->counts.archive.nr_rows,
						 sizeof(*snap->rows));
		if (!snap->rows)
			return -ENOMEM;
	} while (!kmag_copy_tables(snap, rec, room));

	snap->times = rec->times ? kmag_time_dump_create(rec->times) : NULL;
	snap->dump = rec->chains ? kmag_chain_dump_create(rec->chains) : NULL;
	if ((rec->times && !snap->times) || (rec->chains && !snap->dump))
		return -ENOMEM;
	kmag_time_dump_keep_nodes(snap->times, snap->dump);
	snap->flight = rec->flight ? kmag_flight_dump_create(rec->flight, snap->dump) : NULL;
	return rec->flight && !snap->flight ? -ENOMEM : 0;
}

/*
 * Put @row on the list of @edge. A table may hold one key in two slots. Those rows arrive one
 * after the other, and are added up.
 */
static int kmag_list_row(struct kmag_snapshot *snap, struct kmag_edge *edge, struct kmag_row *row)
{
	if (IS_ERR(edge))
		return PTR_ERR(edge);
	snap->calls += row->calls;
	if (edge->rows && edge->rows->cpu == row->cpu) {
		edge->rows->calls += row->calls;
		return 0;
	}
	row->next = edge->rows;
	edge->rows = row;
	snap->nr_rows++;
	return 0;
}

/* Go through the rows backwards, so that each edge's list starts with the lowest CPU. */
static int kmag_list_tables(struct kmag_snapshot *snap)
{
	size_t i = snap->nr_copied;
	int err = 0;

	while (!err && i--)
		err = kmag_list_row(snap, kmag_edge_by_key(&snap->edges, snap->rows[i].key),
				    &snap->rows[i]);
	return err;
}

static int kmag_list_archive(struct kmag_snapshot *snap, struct kmag_archive *archive)
{
	struct kmag_row *row = snap->rows + snap->nr_copied;
	struct kmag_archive_row *old;
	int bucket, err;

	hash_for_each(archive->rows, bucket, old, node) {
		*row = (struct kmag_row){ .calls = old->calls, .cpu = old->cpu };
		err = kmag_list_row(snap, kmag_edge_by_text(&snap->edges, old->text), row++);
		if (err)
			return err;
	}
	return 0;
}

static __printf(2, 3) void kmag_add_header(struct kmag_snapshot *snap, const char *fmt, ...)
{
	struct va_format line = { .fmt = fmt };
	char *old = snap->header;
	va_list args;

	/* After a failed allocation the header stays NULL. */
	if (!old)
		return;
	va_start(args, fmt);
	line.va = &args;
	snap->header = kasprintf(GFP_KERNEL, "%s# %pV\n", old, &line);
	va_end(args);
	kfree(old);
}

static void kmag_add_trace_warnings(struct kmag_snapshot *snap, const struct kmag_tracer *tracer)
{
	struct kmag_pauses pauses = kmag_points_pauses(tracer);

	if (pauses.nr)
		kmag_add_header(
			snap,
			"warning the trace paused for %u sleep%s of the machine, for %llu ms of its time; the calls made meanwhile are missing",
			pauses.nr, pauses.nr == 1 ? "" : "s", pauses.ns / NSEC_PER_MSEC);
	if (tracer->resume_failed)
		kmag_add_header(
			snap,
			"warning some probes could not be set again when the machine woke; their later calls are missing");
}

static void kmag_add_time_warnings(struct kmag_snapshot *snap, struct kmag_times *times)
{
	u64 cut = kmag_time_dump_cut(snap->times);

	if (cut)
		kmag_add_header(
			snap,
			"warning %llu samples and waits lack all or a part of their path, as the chains had no room; use more chain_entries",
			cut);
	if (atomic_read(&times->missed_tasks))
		kmag_add_header(
			snap,
			"warning the time of some tasks is missing, as %d were being timed already; record fewer tasks",
			KMAG_TASKS_MAX);
}

static void kmag_add_warnings(struct kmag_snapshot *snap, struct kmag_recording *rec)
{
	int cpus = atomic_read(&rec->missed_cpus);
	int tasks = atomic_read(&rec->scope.missed_tasks);
	int works = atomic_read(&rec->scope.missed_works);
	int softirqs = atomic_read(&rec->scope.shared_softirqs);
	unsigned int late = kmag_stream_nr_late(rec->stream);
	u64 missed = kmag_chain_dump_missed(snap->dump);

	if (kmag_recording_check_hook(rec))
		kmag_add_header(
			snap,
			"warning ftrace shut itself down after an error, so calls may be missing; see dmesg, and reboot");
	if (rec->tracer)
		kmag_add_trace_warnings(snap, rec->tracer);
	if (rec->times)
		kmag_add_time_warnings(snap, rec->times);
	if (rec->chains && rec->chains->names && READ_ONCE(rec->chains->names->overflowed))
		kmag_add_header(
			snap,
			"warning tasks had more than %u names, and the calls under later names have no task",
			KMAG_TASK_NAMES_MAX);
	if (cpus)
		kmag_add_header(
			snap,
			"warning %d times, a new CPU came up with no memory for its table, and was not counted; use fewer entries",
			cpus);
	if (rec->engine.filter.missed_modules)
		kmag_add_header(
			snap, "warning %u modules that loaded meanwhile may not be hooked as asked",
			rec->engine.filter.missed_modules);
	if (tasks)
		kmag_add_header(
			snap,
			"warning %d tasks were not followed, as the command had %d already; use --cgroup",
			tasks, KMAG_TASKS_MAX);
	if (works)
		kmag_add_header(
			snap,
			"warning %d work items or threads were not followed, as %d were waiting already",
			works, KMAG_TASKS_MAX);
	if (softirqs)
		kmag_add_header(
			snap,
			"warning %d of the scope's softirqs also did work for others, which is counted with them; --context task leaves softirqs out",
			softirqs);
	if (missed)
		kmag_add_header(
			snap,
			"warning %llu hand-offs%s found no room among the chains; use more chain_entries",
			missed,
			rec->config.under ?
				", or calls that may have been beneath the chosen functions," :
				"");
	if (late)
		kmag_add_header(
			snap,
			"warning the reader fell behind, so %u intervals were joined to later ones; no call was lost",
			late);
}

static int kmag_make_header(struct kmag_snapshot *snap, struct kmag_recording *rec)
{
	const struct new_utsname *uts = init_utsname();

	snap->header = kasprintf(GFP_KERNEL, KMAG_FORMAT_MAGIC " %d\n", KMAG_FORMAT_VERSION);
	kmag_add_header(snap, "kernel %s %s %s", uts->release, uts->machine, uts->version);
	kmag_add_header(snap, "anchor " KMAG_ANCHOR_NAME);
	kmag_add_header(snap, "unit calls");
	kmag_add_header(snap, "duration-ns %llu", kmag_stopwatch_read(&rec->stopwatch));
	/* kasprintf() formats twice, and warns if a CPU joins in between. */
	cpus_read_lock();
	kmag_add_header(snap, "cpus %*pbl", cpumask_pr_args(rec->counts.cpumask));
	cpus_read_unlock();
	if (!rec->tracer)
		kmag_add_header(snap, "engine %s", kmag_engine_name(rec->config.engine));
	kmag_add_header(snap, "entries %u", rec->config.entries);
	if (rec->config.chain_entries)
		kmag_add_header(snap, "chain-entries %u", rec->config.chain_entries);
	if (rec->flight)
		kmag_add_header(snap, "last %u", rec->config.flight.entries);
	if (rec->config.tasks)
		kmag_add_header(snap, "roots tasks");
	if (rec->engine.filter.functions)
		kmag_add_header(snap, "hooked functions %s", rec->engine.filter.functions);
	if (rec->engine.filter.exclude)
		kmag_add_header(snap, "hooked exclude %s", rec->engine.filter.exclude);
	if (rec->stream)
		kmag_add_header(snap, "interval-ns %llu", rec->config.interval_ns);
	kmag_add_warnings(snap, rec);
	kmag_add_header(snap, "calls\tcpu\tcontext\tcaller\tcallee\tsite\tentry");
	return snap->header ? 0 : -ENOMEM;
}

static int kmag_snapshot_fill(struct kmag_snapshot *snap, struct kmag_recording *rec)
{
	int err;

	/* Copy the counts first, so that they include few of the calls that this work makes. */
	kmag_recording_pause_rings(rec, true);
	err = kmag_copy_counts(snap, rec);
	kmag_recording_pause_rings(rec, false);
	err = err ?: kmag_make_header(snap, rec);
	if (err)
		return err;
	snap->entries = rec->config.entries;
	err = kmag_list_tables(snap) ?: kmag_list_archive(snap, &rec->counts.archive);
	if (!err && rec->chains)
		err = kmag_chain_dump_add_edges(snap->dump, rec->chains, &snap->edges);
	return err ?: kmag_edge_set_resolve(&snap->edges);
}

/* Position 0 is the header. Then come the edges, the chains, the times, the rings and the trailer. */
static void *kmag_seq_start(struct seq_file *seq, loff_t *pos)
{
	struct kmag_snapshot *snap = seq->private;
	size_t nr_rows = snap->edges.nr + kmag_chain_dump_nr_rows(snap->dump) +
			 kmag_time_dump_nr_rows(snap->times) +
			 kmag_flight_dump_nr_parts(snap->flight);

	return *pos <= nr_rows + 1 ? pos : NULL;
}

static void *kmag_seq_next(struct seq_file *seq, void *item, loff_t *pos)
{
	/* One read or seek can pass millions of positions. */
	if (++*pos % 256 == 0)
		cond_resched();
	return kmag_seq_start(seq, pos);
}

static void kmag_seq_stop(struct seq_file *seq, void *item)
{
}

static void kmag_show_trailer(struct seq_file *seq, const struct kmag_snapshot *snap)
{
	u64 dropped = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		if (snap->dropped[cpu])
			seq_printf(seq, "dropped\t%d\t%llu\n", cpu, snap->dropped[cpu]);
		dropped += snap->dropped[cpu];
	}
	if (dropped)
		seq_printf(seq, "# advice the tables were full; use entries=%u\n",
			   kmag_larger_entries(snap->entries));
	seq_printf(seq, "# end edges %zu calls %llu dropped %llu\n", snap->nr_rows, snap->calls,
		   dropped);
}

static int kmag_seq_show(struct seq_file *seq, void *item)
{
	const struct kmag_snapshot *snap = seq->private;
	size_t last_chain = snap->edges.nr + kmag_chain_dump_nr_rows(snap->dump);
	size_t last_time = last_chain + kmag_time_dump_nr_rows(snap->times);
	loff_t pos = *(loff_t *)item;

	if (!pos) {
		seq_puts(seq, snap->header);
	} else if (pos <= snap->edges.nr) {
		const struct kmag_edge *edge = snap->edges.sorted[pos - 1];
		const struct kmag_row *row;

		for (row = edge->rows; row; row = row->next)
			seq_printf(seq, "%llu\t%d\t%s\n", row->calls, row->cpu, edge->text);
	} else if (pos <= last_chain) {
		kmag_chain_dump_show(seq, snap->dump, pos - snap->edges.nr - 1);
	} else if (pos <= last_time) {
		kmag_time_dump_show(seq, snap->times, pos - last_chain - 1);
	} else if (pos <= last_time + kmag_flight_dump_nr_parts(snap->flight)) {
		kmag_flight_dump_show(seq, snap->flight, pos - last_time - 1);
	} else {
		kmag_show_trailer(seq, snap);
	}
	return 0;
}

static const struct seq_operations kmag_seq_ops = {
	.start = kmag_seq_start,
	.next = kmag_seq_next,
	.stop = kmag_seq_stop,
	.show = kmag_seq_show,
};

/* Make @file a seq_file that holds the counts of @rec as they are now. */
int kmag_snapshot_open(struct file *file, struct kmag_recording *rec)
{
	struct kmag_snapshot *snap;
	int err;

	lockdep_assert_held(&kmag_lock);

	snap = kvzalloc(struct_size(snap, dropped, nr_cpu_ids), GFP_KERNEL);
	if (!snap)
		return -ENOMEM;
	err = kmag_snapshot_fill(snap, rec) ?: seq_open(file, &kmag_seq_ops);
	if (err) {
		kmag_snapshot_free(snap);
		return err;
	}
	((struct seq_file *)file->private_data)->private = snap;
	return 0;
}

int kmag_snapshot_release(struct inode *inode, struct file *file)
{
	struct seq_file *seq = file->private_data;

	kmag_snapshot_free(seq->private);
	return seq_release(inode, file);
}
