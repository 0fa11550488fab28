// SPDX-License-Identifier: GPL-2.0-only
/* Known calls that end in a warning, a sanitizer's report, an oops or a panic. */
#include <linux/bug.h>
#include <linux/delay.h>
#include <linux/kfence.h>
#include <linux/panic.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "fixture.h"

static int *target;

static KNOWN void mishap_prepare(void)
{
	usleep_range(1000, 2000);
	NO_TAIL_CALL();
}

static KNOWN void mishap_warns(unsigned long count)
{
	WARN(true, "the fixture warns of %lu\n", count);
	NO_TAIL_CALL();
}

static KNOWN void mishap_oopses(void)
{
	WRITE_ONCE(*READ_ONCE(target), 1);
}

static KNOWN void mishap_reads(const int *freed)
{
	READ_ONCE(*freed);
}

static KNOWN void mishap_panics(void)
{
	if (!READ_ONCE(target))
		panic("the fixture panics");
}

/* The report of a general protection fault names the address. */
int run_wild(const struct fixture_args *args)
{
	target = (int *)0xdead000000000122UL;
	mishap_oopses();
	return 0;
}

int run_warn(const struct fixture_args *args)
{
	mishap_prepare();
	mishap_warns(args->count);
	fix_second();
	return 0;
}

/* KFENCE guards only a sample of the objects, so try up to @args->count. */
int run_use_after_free(const struct fixture_args *args)
{
	unsigned long tries = args->count;
	int *freed;

	do {
		if (!tries--)
			return -EAGAIN;
		mishap_prepare();
		freed = kmalloc(sizeof(*freed), GFP_KERNEL);
		kfree(freed);
		OPTIMIZER_HIDE_VAR(freed);
	} while (!freed || !(IS_ENABLED(CONFIG_KASAN) || is_kfence_address(freed)));
	mishap_reads(freed);
	fix_second();
	return 0;
}

int run_oops(const struct fixture_args *args)
{
	mishap_prepare();
	mishap_oopses();
	return 0;
}

static void oops_next(struct work_struct *work)
{
	while (!READ_ONCE(oops_in_progress))
		cpu_relax();
	mishap_oopses();
}

/* Another CPU oopses while this one reports its own oops. */
int run_oops_twice(const struct fixture_args *args)
{
	static DECLARE_WORK(work, oops_next);

	migrate_disable();
	schedule_work_on(cpumask_any_but(cpu_online_mask, smp_processor_id()), &work);
	return run_oops(args);
}

int run_panic(const struct fixture_args *args)
{
	mishap_prepare();
	mishap_panics();
	return 0;
}
