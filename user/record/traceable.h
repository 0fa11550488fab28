/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lists the running kernel's functions that ftrace can hook, and explains why a name is not among
 * them.
 */
#ifndef KMAG_RECORD_TRACEABLE_H
#define KMAG_RECORD_TRACEABLE_H

#include "model/match.h"
#include "util/keymap.h"

struct traceable {
	const char *name;
	const char *module;
	const char *aliases; /* as in struct function_id */
	u64 address; /* or 0 if unknown */
	u32 line; /* in available_filter_functions, from 1 */
};

static inline struct function_id traceable_id(const struct traceable *function)
{
	return (struct function_id){ function->name, function->module,
				     .aliases = function->aliases };
}

static inline struct key traceable_key(const struct traceable *function)
{
	return KEY(KEY_PTR(function->name), KEY_PTR(function->module));
}

typedef VEC(struct traceable) traceable_list;

int traceable_read(traceable_list *list);
void traceable_add_aliases(traceable_list *list);
bool traceable_has_function(const traceable_list *all, const char *glob);
bool traceable_has_module(const traceable_list *all, const char *glob);

/* These set the error for a @glob that matches nothing in @all, and return -1. */
int fail_no_function(const traceable_list *all, const char *glob);
int fail_no_module(const traceable_list *all, const char *glob);
int fail_not_traceable(const traceable_list *all, const char *glob);

string_list objects_with(const string_list *functions);

#endif
