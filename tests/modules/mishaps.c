// SPDX-License-Identifier: GPL-2.0-only
/* Known calls that end in a warning, an oops or a panic. */
#include <linux/bug.h>
#include <linux/delay.h>
#include <linux/panic.h>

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

int run_oops(const struct fixture_args *args)
{
	mishap_prepare();
	mishap_oopses();
	return 0;
}

int run_panic(const struct fixture_args *args)
{
	mishap_prepare();
	mishap_panics();
	return 0;
}
