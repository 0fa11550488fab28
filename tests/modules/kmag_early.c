// SPDX-License-Identifier: GPL-2.0-only
/* One call site runs a function of the init text, and another after that text has been freed. */
#include <linux/kthread.h>
#include <linux/module.h>

#include "fixture.h"

static struct kthread_worker worker;
static struct task_struct *thread;

static KNOWN void __init fix_early(struct kthread_work *work)
{
	barrier();
}

static KNOWN void fix_late(struct kthread_work *work)
{
	barrier();
}

static void run_in_worker(kthread_work_func_t func)
{
	static struct kthread_work work;

	kthread_init_work(&work, func);
	kthread_queue_work(&worker, &work);
	kthread_flush_work(&work);
}

static int __init early_init(void)
{
	kthread_init_worker(&worker);
	thread = kthread_run(kthread_worker_fn, &worker, KBUILD_MODNAME);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	run_in_worker(fix_early);
	return 0;
}

static void __exit early_exit(void)
{
	run_in_worker(fix_late);
	kthread_stop(thread);
}

module_init(early_init);
module_exit(early_exit);

MODULE_DESCRIPTION("A call of init text from another thread, for kmag's tests");
MODULE_LICENSE("GPL");
