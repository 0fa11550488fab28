/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_FILTER_H
#define KMAG_FILTER_H

#include <linux/ftrace.h>

/* Which functions to hook. Each is a comma-separated list of globs, or NULL. */
struct kmag_filter {
	char *functions;
	char *exclude;
};

int kmag_filter_apply(const struct kmag_filter *filter, struct ftrace_ops *ops);
int kmag_filter_add_module(const struct kmag_filter *filter, struct ftrace_ops *ops,
			   struct module *mod);

#endif
