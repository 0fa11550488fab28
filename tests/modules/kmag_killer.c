// SPDX-License-Identifier: GPL-2.0-only
/* Loading this shuts ftrace down for good, as any ftrace_bug() does. */
#include <linux/module.h>

static unsigned long address;
module_param(address, ulong, 0);
MODULE_PARM_DESC(address, "That of ftrace_kill(), which is not exported");

static int __init killer_init(void)
{
	if (!address)
		return -EINVAL;
	((void (*)(void))address)();
	return 0;
}

module_init(killer_init);

MODULE_DESCRIPTION("Shuts ftrace down, for kmag's tests");
MODULE_LICENSE("GPL");
