// SPDX-License-Identifier: GPL-2.0-only
/* Copies the times, turns samples into nanoseconds, and prints the copy as rows of a snapshot. */
#include <linux/math64.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "chains/dump.h"
#include "times/dump.h"
#include "times/hidden-overhead.h"
#include "times/time-state.h"

/* The waits of one key, or the samples of one node, on one CPU. */
struct kmag_time_row {
	struct kmag_wait_key key;
	u64 count;
	u64 cpu_ns, blocked_ns, runnable_ns, longest_ns;
	int cpu;
	bool is_wait;
};

struct kmag_dump_account {
	struct kmag_cpu_account on_cpu;
	u64 blocked_ns, runnable_ns;
};

struct kmag_time_dump {
	struct kmag_dump_account accounts[KMAG_NR_ACCOUNTS];
	u64 kernel_ns; /* the sum of the rows' @cpu_ns */
	u64 cut, in_unwinder;
	struct kmag_time_row *rows;
	size_t nr_rows, room; /* the rows beyond @room have only been counted */
};

void kmag_time_dump_destroy(struct kmag_time_dump *dump)
{
	if (dump)
		kvfree(dump->rows);
	kfree(dump);
}

static void kmag_add_row(struct kmag_time_dump *dump, struct kmag_time_row row)
{
	if (dump->nr_rows < dump->room)
		dump->rows[dump->nr_rows] = row;
	dump->nr_rows++;
}

/* The lock makes the copy whole, while waits go on ending. */
static void kmag_copy_wait(struct kmag_time_row *row, struct kmag_wait_table *table,
			   const struct kmag_wait *wait)
{
	local_irq_disable();
	kmag_spin_lock(&table->lock);
	row->key = wait->key;
	row->count = wait->count;
	row->blocked_ns = wait->blocked_ns;
	row->runnable_ns = wait->runnable_ns;
	row->longest_ns = wait->longest_ns;
	kmag_spin_unlock(&table->lock);
	local_irq_enable();
}

static void kmag_dump_waits(struct kmag_time_dump *dump, struct kmag_time_cpu *pcpu)
{
	const struct kmag_wait *wait, *overflow = kmag_wait_table_overflow(&pcpu->waits);
	struct kmag_dump_account *all = &dump->accounts[KMAG_ACCOUNT_ALL];

	for (wait = pcpu->waits.slots; wait <= overflow; wait++) {
		struct kmag_time_row row = { .cpu = pcpu->cpu, .is_wait = true };

		kmag_resched_at(overflow - wait);
		if (!data_race(wait->count))
			continue;
		kmag_copy_wait(&row, &pcpu->waits, wait);
		all->blocked_ns += row.blocked_ns;
		all->runnable_ns += row.runnable_ns;
		if (wait == overflow || row.key.node == KMAG_LOST)
			dump->cut += row.count;
		kmag_add_row(dump, row);
	}
}

static void kmag_dump_samples(struct kmag_time_dump *dump, const struct kmag_time_cpu *pcpu)
{
	struct kmag_cpu_account *all = &dump->accounts[KMAG_ACCOUNT_ALL].on_cpu;
	u64 samples;
	u32 node;

	for (node = 0; node < atomic_read(&pcpu->times->chains->tree.used); node++) {
		samples = READ_ONCE(pcpu->samples[node]);
		if (samples)
			kmag_add_row(dump, (struct kmag_time_row){ .key.node = node,
								   .count = samples,
								   .cpu = pcpu->cpu });
		/* From the rows, so that the two agree while sampling goes on. */
		all->samples[KMAG_TIME_KERNEL] += samples;
		kmag_resched_at(node);
	}
	all->samples[KMAG_TIME_USER] += READ_ONCE(pcpu->account.samples[KMAG_TIME_USER]);
	all->samples[KMAG_TIME_OVERHEAD] += READ_ONCE(pcpu->account.samples[KMAG_TIME_OVERHEAD]);
	all->sampler_ns += READ_ONCE(pcpu->account.sampler_ns);
	all->ns += READ_ONCE(pcpu->account.ns);
	dump->in_unwinder += READ_ONCE(pcpu->in_unwinder);
	dump->cut += READ_ONCE(pcpu->cut) + READ_ONCE(pcpu->samples[KMAG_LOST]);
}

static void kmag_dump_cpus(struct kmag_time_dump *dump, struct kmag_times *times)
{
	int cpu, owner;

	*dump = (struct kmag_time_dump){ .rows = dump->rows, .room = dump->room };
	for_each_possible_cpu(cpu) {
		struct kmag_time_cpu *pcpu = kmag_time_cpu_of(times, cpu);

		if (!pcpu)
			continue;
		kmag_dump_samples(dump, pcpu);
		kmag_dump_waits(dump, pcpu);
	}
	dump->accounts[KMAG_ACCOUNT_MAIN] = (struct kmag_dump_account){ times->main_account,
									times->main_blocked_ns,
									times->main_runnable_ns };
	/* A TSC that has failed may have stepped back by more than the tasks have run. */
	for (owner = 0; owner < KMAG_NR_ACCOUNTS; owner++)
		dump->accounts[owner].on_cpu.ns = max_t(s64, dump->accounts[owner].on_cpu.ns, 0);
}

static u64 kmag_nr_samples(const struct kmag_cpu_account *account)
{
	return account->samples[KMAG_TIME_USER] + account->samples[KMAG_TIME_KERNEL] +
	       account->samples[KMAG_TIME_OVERHEAD];
}

/* The samples share the time on a CPU evenly, whatever their rate was. */
static u64 kmag_sample_ns(const struct kmag_cpu_account *account)
{
	return kmag_time_between(account->sampler_ns, account->ns) /
	       (kmag_nr_samples(account) ?: 1);
}

static int kmag_time_samples(struct kmag_time_dump *dump, const struct kmag_chains *chains)
{
	const struct kmag_cpu_account *all = &dump->accounts[KMAG_ACCOUNT_ALL].on_cpu;
	struct kmag_hidden_overhead *hidden = kmag_hidden_overhead_create(chains);
	u64 sample_ns = kmag_sample_ns(all), overhead = all->samples[KMAG_TIME_OVERHEAD];
	/* The unwinder's samples are known wherever they land, so they need no estimate. */
	u64 hooks_ns = (overhead - min(overhead, dump->in_unwinder)) * sample_ns;
	struct kmag_time_row *row;
	size_t i;

	if (!hidden)
		return -ENOMEM;
	for (i = 0, row = dump->rows; i < dump->nr_rows; kmag_resched_at(++i), row++)
		if (!row->is_wait)
			kmag_hidden_overhead_add_samples(hidden, row->key.node, row->count);
	for (i = 0, row = dump->rows; i < dump->nr_rows; kmag_resched_at(++i), row++) {
		if (!row->is_wait)
			row->cpu_ns = row->count *
				      kmag_sample_ns_at(hidden, row->key.node, sample_ns, hooks_ns);
		dump->kernel_ns += row->cpu_ns;
	}
	kvfree(hidden);
	return 0;
}

/*
 * Copy the times before the tree of chains, which then has all of their nodes. Counting may go on.
 * Returns NULL without memory.
 */
struct kmag_time_dump *kmag_time_dump_create(struct kmag_times *times)
{
	struct kmag_time_dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL);

	if (!dump)
		return NULL;
	for (kmag_dump_cpus(dump, times); dump->nr_rows > dump->room; kmag_dump_cpus(dump, times)) {
		kvfree(dump->rows);
		dump->room = dump->nr_rows + dump->nr_rows / 4 + 256;
		dump->rows = kmag_snapshot_alloc(dump->room, sizeof(*dump->rows));
		if (!dump->rows)
			goto err;
	}
	if (!kmag_time_samples(dump, times->chains))
		return dump;
err:
	kmag_time_dump_destroy(dump);
	return NULL;
}

static unsigned int kmag_end_of(const struct kmag_time_row *row)
{
	return row->key.end % BIT(KMAG_WAIT_END_BITS);
}

static u32 kmag_waker_of(const struct kmag_time_row *row)
{
	return row->key.end >> KMAG_WAIT_END_BITS;
}

/* Give the nodes of the rows a row in @chains, and refer to them by that. */
void kmag_time_dump_keep_nodes(struct kmag_time_dump *dump, struct kmag_chain_dump *chains)
{
	size_t i;

	for (i = 0; dump && i < dump->nr_rows; i++) {
		struct kmag_time_row *row = &dump->rows[i];

		row->key.node = kmag_chain_dump_keep(chains, row->key.node);
		row->key.end = kmag_wait_end_of(kmag_end_of(row),
						kmag_chain_dump_keep(chains, kmag_waker_of(row)));
		kmag_resched_at(i);
	}
}

size_t kmag_time_dump_nr_rows(const struct kmag_time_dump *dump)
{
	return dump ? dump->nr_rows + KMAG_NR_ACCOUNTS : 0;
}

/* How many samples and waits lack all or a part of their path, as a table was full. */
u64 kmag_time_dump_cut(const struct kmag_time_dump *dump)
{
	return dump->cut;
}

/* The first thread has no rows of its own, so its samples hold as much overhead as everybody's. */
static u64 kmag_kernel_ns(const struct kmag_time_dump *dump, const struct kmag_cpu_account *account)
{
	const struct kmag_cpu_account *all = &dump->accounts[KMAG_ACCOUNT_ALL].on_cpu;
	u64 ns = account->samples[KMAG_TIME_KERNEL] * kmag_sample_ns(account);

	if (!dump->kernel_ns)
		return 0;
	return mul_u64_u64_div_u64(ns, dump->kernel_ns,
				   all->samples[KMAG_TIME_KERNEL] * kmag_sample_ns(all));
}

static void kmag_show_account(struct seq_file *seq, const struct kmag_time_dump *dump,
			      enum kmag_account_owner owner)
{
	const struct kmag_dump_account *account = &dump->accounts[owner];
	const struct kmag_cpu_account *on_cpu = &account->on_cpu;
	u64 ns[KMAG_NR_TIME_PARTS] = {
		[KMAG_TIME_USER] = on_cpu->samples[KMAG_TIME_USER] * kmag_sample_ns(on_cpu),
		[KMAG_TIME_KERNEL] = kmag_kernel_ns(dump, on_cpu),
		[KMAG_TIME_BLOCKED] = account->blocked_ns,
		[KMAG_TIME_RUNNABLE] = account->runnable_ns,
	};
	int part;

	ns[kmag_nr_samples(on_cpu) ? KMAG_TIME_OVERHEAD : KMAG_TIME_UNSAMPLED] =
		kmag_time_between(ns[KMAG_TIME_USER] + ns[KMAG_TIME_KERNEL], on_cpu->ns);
	for (part = 0; part < KMAG_NR_TIME_PARTS; part++)
		/* A row for all tasks also says that times were taken. */
		if (ns[part] || (owner == KMAG_ACCOUNT_ALL && part == KMAG_TIME_KERNEL))
			seq_printf(seq, "account\t%s\t%s\t%llu\t%llu\n", kmag_account_name(owner),
				   kmag_time_part_name(part), ns[part],
				   part < KMAG_TIME_UNSAMPLED ? on_cpu->samples[part] : 0);
}

static void kmag_show_wait(struct seq_file *seq, const struct kmag_time_row *row)
{
	seq_printf(seq, "wait\t%u\t%d\t%llu\t%llu\t%llu\t%llu\t%s\t%u", row->key.node, row->cpu,
		   row->count, row->blocked_ns, row->runnable_ns, row->longest_ns,
		   kmag_wait_end_name(kmag_end_of(row)), kmag_waker_of(row));
	if (kmag_end_of(row) == KMAG_TASK) {
		seq_putc(seq, '\t');
		kmag_comm_show(seq, &row->key.waker);
	}
	seq_putc(seq, '\n');
}

void kmag_time_dump_show(struct seq_file *seq, const struct kmag_time_dump *dump, size_t i)
{
	const struct kmag_time_row *row = i < dump->nr_rows ? &dump->rows[i] : NULL;

	if (!row)
		kmag_show_account(seq, dump, i - dump->nr_rows);
	else if (row->is_wait)
		kmag_show_wait(seq, row);
	else
		seq_printf(seq, "cpu-time\t%u\t%d\t%llu\t%llu\n", row->key.node, row->cpu,
			   row->count, row->cpu_ns);
}
