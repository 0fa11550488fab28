// SPDX-License-Identifier: GPL-2.0-only
/* The check for kernel lockdown, which ftrace leaves to its users. */
#include <linux/security.h>

#include "base/lockdown.h"

int kmag_check_lockdown(void)
{
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	if (err)
		pr_err("kernel lockdown forbids tracing; see kernel_lockdown(7)\n");
	return err;
}
