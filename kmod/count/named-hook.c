// SPDX-License-Identifier: GPL-2.0-only
/* Looks for functions beside exported ones, and registers an ftrace_ops on them. */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/panic.h>
#include <linux/timer.h>

#include "base/ftrace-failure.h"
#include "base/glob-list.h"
#include "count/named-hook.h"
#include "unwind/unwind.h"

/* How many symbols on each side of a landmark are searched. */
#define KMAG_LANDMARK_REACH 200

/* The function @name if it lies near @landmark, or else an empty range. */
static noinline_for_stack struct kmag_range kmag_find_near(const char *name, const void *landmark)
{
	unsigned long next[] = { (unsigned long)landmark, (unsigned long)landmark - 1 };
	char symbol[KSYM_SYMBOL_LEN];
	int i;

	for (i = 0; i < 2 * KMAG_LANDMARK_REACH; i++) {
		bool down = i % 2;
		struct kmag_range function = kmag_function_at(next[down], symbol);

		if (!function.size)
			break;
		*strchrnul(symbol, '+') = '\0';
		if (!strcmp(symbol, name))
			return function;
		next[down] = down ? function.start - 1 : function.start + function.size;
	}
	return (struct kmag_range){};
}

/*
 * Look for @name beside exported functions that are linked next to those that kmag needs: in
 * kernel/softirq.c, just after kernel/entry/, in kernel/time/, in the hot and the cold part of
 * kernel/panic.c, and in the code of the FPU. Returns an empty range if it is not there.
 */
struct kmag_range kmag_find_function(const char *name)
{
	const void *landmarks[] = { tasklet_init,	register_module_notifier,
				    hrtimer_cancel,	timer_reduce,
				    add_taint,		(const void *)panic,
				    KMAG_ARCH_LANDMARKS };
	struct kmag_range function = {};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(landmarks) && !function.size; i++)
		function = kmag_find_near(name, landmarks[i]);
	return function;
}

/* To find a name, ftrace looks up the symbol of every function, which costs as much as hooking all. */
static int kmag_set_filter_by_name(struct ftrace_ops *ops, char *name, bool reset)
{
	struct kmag_range function = kmag_find_function(name);

	if (function.size)
		return ftrace_set_filter_ip(ops, function.start, 0, reset);
	return ftrace_set_filter(ops, name, strlen(name), reset);
}

/* Hook those of @names that this kernel has, if any. An empty filter would hook all functions. */
int kmag_named_hook_register(struct kmag_named_hook *hook, const char *names, ftrace_func_t func)
{
	char name[KSYM_NAME_LEN];
	bool found = false;
	int err;

	while (kmag_globs_next(&names, name)) {
		err = kmag_set_filter_by_name(&hook->ops, name, !found);
		if (err && err != -EINVAL)
			return err;
		found |= !err;
	}
	if (!found)
		return 0;
	hook->ops.func = func;
	hook->ops.flags |= FTRACE_OPS_FL_PERMANENT;
	err = register_ftrace_function(&hook->ops);
	hook->registered = !err;
	return err;
}

/* After an error the hook is left, and must not be freed. */
int kmag_named_hook_unregister(struct kmag_named_hook *hook)
{
	if (!hook->registered)
		return 0;
	hook->registered = false;
	kmag_unpatch_sites(&hook->ops);
	return unregister_ftrace_function(&hook->ops);
}
