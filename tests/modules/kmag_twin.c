// SPDX-License-Identifier: GPL-2.0-only
/* A second module with a function named "work", which it calls as it comes and goes. */
#include <linux/module.h>

#include "fixture.h"

static unsigned int times = 7;
module_param(times, uint, 0);

static KNOWN void work(void)
{
	barrier();
}

static KNOWN void twin_farewell(void)
{
	barrier();
}

static int __init twin_init(void)
{
	while (times--)
		work();
	return 0;
}

static void __exit twin_exit(void)
{
	twin_farewell();
	NO_TAIL_CALL();
}

module_init(twin_init);
module_exit(twin_exit);

MODULE_DESCRIPTION("Known calls, for kmag's tests");
MODULE_LICENSE("GPL");
