// SPDX-License-Identifier: GPL-2.0-only
/* Detects that ftrace has shut down, and keeps the module loaded while any hook is left. */
#include <linux/ftrace.h>
#include <linux/panic.h>
#include <linux/sched.h>

#include "base/ftrace-failure.h"

#define KMAG_FTRACE_IS_DEAD "ftrace has shut itself down after an error"

static unsigned long kmag_pinned;

/* ftrace_is_dead() is not exported. For address 0, a working ftrace returns -EINVAL instead. */
bool kmag_ftrace_is_dead(void)
{
	static struct ftrace_ops unregistered;

	return ftrace_set_filter_ip(&unregistered, 0, 0, 0) == -ENODEV;
}

int kmag_check_ftrace(void)
{
	if (!kmag_ftrace_is_dead())
		return 0;
	pr_err(KMAG_FTRACE_IS_DEAD ", which is earlier in this log; reboot\n");
	return -ENODEV;
}

/*
 * Unpatch the functions of @ops, but leave it registered. An empty filter would mean all
 * functions, so the filter keeps panic(), which does not run.
 *
 * Call this before unregistering. If ftrace shuts down while it unregisters an ops, it reports
 * success and frees the trampoline that the functions still call. If it shuts down here, it
 * frees nothing.
 */
int kmag_unpatch_sites(struct ftrace_ops *ops)
{
	return ftrace_set_filter_ip(ops, (unsigned long)panic, 0, 1);
}

/* Keep the module loaded until the next boot, because one of its hooks cannot be removed. */
void kmag_pin(void)
{
	if (test_and_set_bit(0, &kmag_pinned))
		return;
	__module_get(THIS_MODULE);
	pr_err("%s, so hooked functions go on calling kmag; the module stays loaded until you reboot\n",
	       kmag_ftrace_is_dead() ? KMAG_FTRACE_IS_DEAD : "ftrace failed to remove a probe");
}

bool kmag_is_pinned(void)
{
	return test_bit(0, &kmag_pinned);
}

/*
 * If the module is pinned, never return: a module's exit cannot fail, and once it returns the
 * code is freed despite any references.
 */
void kmag_stay_if_pinned(void)
{
	if (!kmag_is_pinned())
		return;
	pr_err("the module cannot be removed, so rmmod will not return; the machine is safe to use\n");
	for (;;) {
		set_current_state(TASK_IDLE | TASK_FREEZABLE);
		schedule();
	}
}
