// SPDX-License-Identifier: GPL-2.0-only
/*
 * The debugfs files "edges" and "stats". They are read-only and have no ioctl or mmap, since
 * lockdown allows no others.
 */
#include <kmag/format.h>
#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "base/lockdown.h"
#include "base/relay-files.h"
#include "control/debugfs.h"
#include "control/params.h"
#include "recording/snapshot-file.h"

/* On success kmag_lock is held, and kmag_params_recording exists. */
static int kmag_begin_read(void)
{
	int err = kmag_check_lockdown() ?: mutex_lock_killable(&kmag_lock);

	if (!err && !kmag_params_recording) {
		mutex_unlock(&kmag_lock);
		err = -ENODEV;
	}
	return err;
}

static int kmag_edges_open(struct inode *inode, struct file *file)
{
	int err = kmag_begin_read();

	if (err)
		return err;
	err = kmag_snapshot_open(file, kmag_params_recording);
	mutex_unlock(&kmag_lock);
	return err;
}

static const struct file_operations kmag_edges_fops = {
	.owner = THIS_MODULE,
	.open = kmag_edges_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = kmag_snapshot_release,
};

static void kmag_show_cpu(struct seq_file *seq, struct kmag_recording *rec, int cpu)
{
	struct kmag_table *table = kmag_table_of(&rec->counts, cpu);
	u64 dropped = kmag_counts_dropped(&rec->counts, cpu);

	seq_printf(seq, "%d\t%llu\t%llu\t%u\t%u\t%zu\t%u\t%s\n", cpu,
		   kmag_counts_counted(&rec->counts, cpu), dropped,
		   kmag_counts_edges(&rec->counts, cpu), rec->config.entries,
		   table ? struct_size(table, slots, table->nr_slots) : 0,
		   dropped ? kmag_larger_entries(rec->config.entries) : rec->config.entries,
		   kmag_engine_name(rec->config.engine));
}

static int kmag_stats_show(struct seq_file *seq, void *unused)
{
	int cpu, err = kmag_begin_read();

	if (err)
		return err;
	kmag_chains_sum_pairs(kmag_params_recording->chains, &kmag_params_recording->counts);
	seq_puts(seq, "cpu\tcounted\tdropped\tedges\tentries\tbytes\tadvised_entries\tengine\n");
	for_each_cpu(cpu, kmag_params_recording->counts.cpumask)
		kmag_show_cpu(seq, kmag_params_recording, cpu);
	mutex_unlock(&kmag_lock);
	return 0;
}

/*
 * Refuse to open until the module's init has succeeded: a failed init frees the module even
 * while a file holds it.
 */
static int kmag_stats_open(struct inode *inode, struct file *file)
{
	int err = kmag_begin_read();

	if (err)
		return err;
	mutex_unlock(&kmag_lock);
	return single_open(file, kmag_stats_show, NULL);
}

static const struct file_operations kmag_stats_fops = {
	.owner = THIS_MODULE,
	.open = kmag_stats_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

void kmag_debugfs_init(void)
{
	kmag_debugfs_dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("edges", 0400, kmag_debugfs_dir, NULL, &kmag_edges_fops);
	debugfs_create_file("stats", 0400, kmag_debugfs_dir, NULL, &kmag_stats_fops);
}

void kmag_debugfs_exit(void)
{
	debugfs_remove(kmag_debugfs_dir);
}
