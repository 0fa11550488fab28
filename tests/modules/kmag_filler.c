// SPDX-License-Identifier: GPL-2.0-only
/* Loading this fills kmag's recording as a large machine would, and starts to watch for stalls. */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>

#include "fixture.h"

static unsigned long tables, count;
module_param(tables, ulong, 0);
MODULE_PARM_DESC(tables, "The address of kmag_active_table");
module_param(count, ulong, 0);
MODULE_PARM_DESC(count, "The address of kmag_table_count_slow()");

static unsigned int edges, depth;
module_param(edges, uint, 0);
MODULE_PARM_DESC(edges, "How many to put into each CPU's table, also if the CPU is offline");
module_param(depth, uint, 0);
MODULE_PARM_DESC(depth, "Make 2^depth chains that end in fix_twig()");

static unsigned long stall_ms;
module_param(stall_ms, ulong, 0600);
MODULE_PARM_DESC(stall_ms, "The longest that a real-time task has had to wait for the CPU");

static struct task_struct *watcher;
static int sink;

static KNOWN void fix_twig(void)
{
	WRITE_ONCE(sink, 1);
}

static KNOWN void fix_fork(unsigned int levels)
{
	if (!levels) {
		fix_twig();
		cond_resched();
	} else {
		fix_fork(levels - 1);
		fix_fork(levels - 1);
	}
	NO_TAIL_CALL();
}

static void fill_table(int cpu)
{
	void *table = *per_cpu_ptr((void *__percpu *)tables, cpu);
	void (*count_key)(void *table, u64 key) = (void *)count;
	u64 site = (unsigned long)schedule;
	unsigned int i;

	/* See kmod/base/key.h. Any bytes of the kernel's code will do for sites. */
	for (i = 0; table && i < edges; i++)
		count_key(table, ((site + i) << 33) + (unsigned long)fill_table);
	cond_resched();
}

static int watch(void *unused)
{
	u64 before = ktime_get_ns(), now;

	sched_set_fifo(current);
	for (; !kthread_should_stop(); before = now) {
		usleep_range(1000, 1100);
		now = ktime_get_ns();
		stall_ms = max_t(u64, stall_ms, (now - before) / NSEC_PER_MSEC);
	}
	return 0;
}

static int __init filler_init(void)
{
	int cpu;

	if (!tables || !count)
		return -EINVAL;
	for_each_possible_cpu(cpu)
		fill_table(cpu);
	fix_fork(depth);
	watcher = kthread_run(watch, NULL, KBUILD_MODNAME);
	return PTR_ERR_OR_ZERO(watcher);
}

static void __exit filler_exit(void)
{
	kthread_stop(watcher);
}

module_init(filler_init);
module_exit(filler_exit);

MODULE_DESCRIPTION("Fills kmag's tables, for its tests");
MODULE_LICENSE("GPL");
