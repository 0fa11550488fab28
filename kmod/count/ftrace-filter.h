/* SPDX-License-Identifier: GPL-2.0-only */
/* The choice of functions to hook, and its translation into ftrace's filter. */
#ifndef KMAG_COUNT_FTRACE_FILTER_H
#define KMAG_COUNT_FTRACE_FILTER_H

#include <kmag/device.h>
#include <linux/ftrace.h>

/* A zeroed filter selects all functions. */
struct kmag_filter {
	/* Comma-separated globs, or NULL. */
	char *functions;
	char *exclude;
	char *modules;

	/* In place of the globs: exactly these functions. */
	struct kmag_place *places;
	unsigned int nr_places;
	/* The address of each place; 0 if its module was absent at the start, or has gone. */
	unsigned long *addresses;

	/* unregistering has left only panic() in ftrace's set, which must be built again */
	bool emptied;
	unsigned int missed_modules; /* modules that may not be hooked as this filter asks */
};

bool kmag_filter_is_empty(const struct kmag_filter *filter);
int kmag_filter_apply(struct kmag_filter *filter, struct ftrace_ops *ops);
bool kmag_filter_has(const struct kmag_filter *filter, unsigned long function);
void kmag_filter_module_event(struct kmag_filter *filter, struct ftrace_ops *ops,
			      struct module *mod, unsigned long state);
void kmag_filter_free(struct kmag_filter *filter);

#endif
