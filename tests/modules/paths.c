// SPDX-License-Identifier: GPL-2.0-only
/* Calls whose chains are known from reading this file. */
#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "fixture.h"

static int sink;

static KNOWN void path_leaf(void)
{
	WRITE_ONCE(sink, 1);
}

static KNOWN void path_middle(unsigned int leaves)
{
	while (leaves--)
		path_leaf();
	NO_TAIL_CALL();
}

static KNOWN void path_left(void)
{
	path_middle(3);
	NO_TAIL_CALL();
}

static KNOWN void path_jumps(void)
{
	WRITE_ONCE(sink, 2);
	path_middle(5);
}

static KNOWN void path_down(unsigned long levels)
{
	if (levels)
		path_down(levels - 1);
	else
		path_leaf();
	NO_TAIL_CALL();
}

/* This function's frame covers the dead frames of path_left(), and leaves them intact. */
static KNOWN notrace void path_unhooked(void)
{
	char gap[256] __uninitialized;

	barrier_data(gap);
	path_leaf();
	NO_TAIL_CALL();
}

/* This function sleeps, and continues on another CPU. */
static KNOWN int path_wanders(void)
{
	unsigned int next = cpumask_any_but(cpu_online_mask, raw_smp_processor_id());
	int err = next < nr_cpu_ids ? set_cpus_allowed_ptr(current, cpumask_of(next)) : 0;

	usleep_range(100, 200);
	path_leaf();
	return err;
}

int run_paths(const struct fixture_args *args)
{
	unsigned long i;
	int err = 0;

	for (i = 0; !err && i < args->count; i++) {
		path_left();
		path_unhooked();
		path_jumps();
		path_down(2);
		err = path_wanders();
	}
	return err;
}

/* This never sleeps, so only an interrupt can take the CPU from it, at any instruction. */
int run_busy_paths(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++) {
		path_left();
		path_down(2);
	}
	return 0;
}

static KNOWN int path_faults(void)
{
	char byte;
	int err = get_user(byte, (char __user *)PAGE_SIZE);

	path_leaf();
	return err ?: byte;
}

/* Each round has a page fault in kernel mode, at an address that no program may map. */
int run_faults(const struct fixture_args *args)
{
	unsigned long i;

	for (i = 0; i < args->count; i++)
		if (path_faults() != -EFAULT)
			return -EEXIST;
	return 0;
}

static KNOWN void turn_first(void)
{
	path_middle(2);
}

static KNOWN void turn_second(void)
{
	path_leaf();
	NO_TAIL_CALL();
}

/* One site enters three functions with one return address, and only one of them by a jump. */
int run_turns(const struct fixture_args *args)
{
	static void (*turns[])(void) = { turn_first, turn_second };
	unsigned long i;

	for (i = 0; i < 2 * args->count; i++)
		READ_ONCE(turns[i % 2])();
	return 0;
}

int run_deep(const struct fixture_args *args)
{
	path_down(args->count);
	return 0;
}

static KNOWN void path_waits(void)
{
	int ticket = atomic_inc_return(&counters.parked);

	while (atomic_read(&counters.released) < ticket && !msleep_interruptible(50))
		;
	path_leaf();
	NO_TAIL_CALL();
}

/* Sleeps until "released" reaches "parked". */
int run_wait(const struct fixture_args *args)
{
	path_waits();
	return 0;
}
