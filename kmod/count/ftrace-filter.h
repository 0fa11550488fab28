/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_COUNT_FTRACE_FILTER_H
#define KMAG_COUNT_FTRACE_FILTER_H

#include <kmag/device.h>
#include <linux/ftrace.h>

/* Which functions to hook. A zeroed filter takes all. */
struct kmag_filter {
	/* Comma-separated globs, or NULL. */
	char *functions;
	char *exclude;
	char *modules;

	/* Or else exactly these. */
	struct kmag_place *places;
	unsigned int nr_places;
	unsigned long
		*addresses; /* of @places; 0 if the module was absent at the start, or has gone */

	bool emptied; /* unhooking has emptied the set, which must be applied again */
	unsigned int missed_modules; /* whose functions could not be matched */
};

bool kmag_filter_is_empty(const struct kmag_filter *filter);
int kmag_filter_apply(struct kmag_filter *filter, struct ftrace_ops *ops);
bool kmag_filter_has(const struct kmag_filter *filter, unsigned long function);
void kmag_filter_module_event(struct kmag_filter *filter, struct ftrace_ops *ops,
			      struct module *mod, unsigned long state);
void kmag_filter_free(struct kmag_filter *filter);

#endif
