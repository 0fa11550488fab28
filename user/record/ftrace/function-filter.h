/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the function tracer hook what the options have chosen. */
#ifndef KMAG_RECORD_FTRACE_FUNCTION_FILTER_H
#define KMAG_RECORD_FTRACE_FUNCTION_FILTER_H

#include "record/ftrace/code-names.h"
#include "record/ftrace/instance.h"
#include "record/hooks.h"

/* ftrace's filter knows only names, and may take in more than is wanted. This has the exact set. */
struct function_filter {
	const struct hooks *hooks;
	struct keymap names, places;
	string_list awaited; /* interned: the modules that ftrace will hook when they load */
};

/* The caller frees @filter, also after a failure. */
int function_filter_apply(struct function_filter *filter, const struct hooks *hooks,
			  const struct instance *instance);
void function_filter_free(struct function_filter *filter);
bool function_filter_has(const struct function_filter *filter, const struct named_code *function);
bool function_filter_misses_module(struct function_filter *filter, const char *name);

#endif
