/* SPDX-License-Identifier: GPL-2.0-only */
/* From a selection to the set of functions that the module hooks. */
#ifndef KMAG_RECORD_HOOKS_H
#define KMAG_RECORD_HOOKS_H

#include <kmag/device.h>

#include "debuginfo/debuginfo.h"
#include "model/hook-filter.h"

struct traceable {
	const char *name;
	const char *module;
};

typedef VEC(struct traceable) traceable_list;

struct hooks {
	/* For the module: globs, each NULL for "all", or else places. */
	const char *functions, *exclude, *modules;
	const char *under; /* NULL to count all that is hooked */
	VEC(struct kmag_place) places;

	traceable_list chosen; /* empty if nothing is narrowed and no list was asked for */
	string_list limits; /* for the recording's header */
};

enum hooks_flags {
	HOOKS_LIST = BIT(0), /* fill @chosen in any case */
	HOOKS_MAY_LOAD = BIT(1), /* a command runs, which may load a module */
};

/* Where the source paths of functions come from. */
struct hook_sources {
	const struct debug_search *search;
	const char *by_path; /* a file from by_path_write(), which takes the place of @search */
};

int hooks_plan(struct hooks *hooks, const struct hook_filter *filter,
	       const struct hook_sources *sources, u32 flags);
int hooks_check(const struct profile *kernel, const struct hook_filter *filter,
		const struct debug_search *search, u32 flags);
void hooks_free(struct hooks *hooks);

string_list objects_with(const string_list *functions);

#endif
