// SPDX-License-Identifier: GPL-2.0-only
/* Write "COMMAND [COUNT [START SIZE]]" to kmag_fixture/run; it runs in the writer's task. */
#include <linux/debugfs.h>
#include <linux/module.h>

#include "fixture.h"

struct fixture_counters counters;
static struct dentry *dir;

static const struct {
	const char *name;
	int (*run)(const struct fixture_args *args);
} commands[] = {
	{ "busy-paths", run_busy_paths },
	{ "calls", run_calls },
	{ "deep", run_deep },
	{ "descend", run_descend },
	{ "duplicates", run_duplicates },
	{ "edges", run_edges },
	{ "fails", run_fails },
	{ "faults", run_faults },
	{ "jobs", run_jobs },
	{ "last", run_last },
	{ "lines", run_lines },
	{ "names", run_names },
	{ "naps", run_naps },
	{ "oops", run_oops },
	{ "oops-twice", run_oops_twice },
	{ "panic", run_panic },
	{ "park", run_park },
	{ "patched", run_patched },
	{ "paths", run_paths },
	{ "queues", run_queues },
	{ "rare", run_rare },
	{ "reuse", run_reuse },
	{ "spins", run_spins },
	{ "long-spins", run_long_spins },
	{ "storm", run_storm },
	{ "tails", run_tails },
	{ "tasklets", run_tasklets },
	{ "tasklets-shared", run_shared_tasklets },
	{ "things", run_things },
	{ "timer", run_timer },
	{ "turns", run_turns },
	{ "wait", run_wait },
	{ "use-after-free", run_use_after_free },
	{ "warn", run_warn },
	{ "wild", run_wild },
#ifdef CONFIG_X86
	{ "breakpoints", run_breakpoints },
	{ "nmis", run_nmis },
#endif
};

static ssize_t run_write(struct file *file, const char __user *text, size_t size, loff_t *pos)
{
	struct fixture_args args = {};
	char line[96] = "", name[16];
	int i;

	if (size >= sizeof(line) || copy_from_user(line, text, size) ||
	    sscanf(line, "%15s %lu %lx %lx", name, &args.count, &args.start, &args.size) < 1)
		return -EINVAL;
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i].name))
			return commands[i].run(&args) ?: size;
	return -EINVAL;
}

static const struct file_operations run_fops = { .owner = THIS_MODULE, .write = run_write };

static int __init fixture_init(void)
{
	dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	debugfs_create_atomic_t("hardirqs", 0600, dir, &counters.hardirqs);
	debugfs_create_atomic_t("softirqs", 0600, dir, &counters.softirqs);
	debugfs_create_atomic_t("nmis", 0600, dir, &counters.nmis);
	debugfs_create_atomic_t("inside", 0600, dir, &counters.inside);
	debugfs_create_atomic_t("unwound", 0600, dir, &counters.unwound);
	debugfs_create_atomic_t("parked", 0600, dir, &counters.parked);
	debugfs_create_atomic_t("released", 0600, dir, &counters.released);
	return 0;
}

static void __exit fixture_exit(void)
{
	debugfs_remove(dir);
	stop_servant();
}

module_init(fixture_init);
module_exit(fixture_exit);

MODULE_DESCRIPTION("Known calls, for kmag's tests");
MODULE_LICENSE("GPL");
