/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds and hooks a few of the kernel's own functions, which are not exported, by their names. */
#ifndef KMAG_COUNT_NAMED_HOOK_H
#define KMAG_COUNT_NAMED_HOOK_H

#include <linux/ftrace.h>

#include "base/range.h"

/* Zeroed, it holds nothing. The owner calls ftrace_free_filter() at the end. */
struct kmag_named_hook {
	struct ftrace_ops ops;
	bool registered;
};

struct kmag_range kmag_find_function(const char *name);
int kmag_named_hook_register(struct kmag_named_hook *hook, const char *names, ftrace_func_t func);
int kmag_named_hook_unregister(struct kmag_named_hook *hook);

#endif
