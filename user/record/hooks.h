/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the options that choose functions into the set that the module hooks. */
#ifndef KMAG_RECORD_HOOKS_H
#define KMAG_RECORD_HOOKS_H

#include <kmag/device.h>

#include "debuginfo/debuginfo.h"
#include "model/hook-filter.h"
#include "record/traceable.h"

struct hooks {
	/*
	 * What the module is given: comma-separated globs, each NULL for "all", or else addresses
	 * in @locations.
	 */
	const char *functions, *exclude, *modules;
	const char *under; /* the globs of --under; NULL to count all that is hooked */
	const char *until; /* those of --until call=, or NULL */
	VEC(struct kmag_place) locations;

	const struct hook_filter *filter;
	traceable_list chosen; /* filled only if there is a filter, or with HOOKS_LIST */
	string_list limits; /* the filter in words, for the recording's header */
};

enum hooks_flags {
	HOOKS_LIST = BIT(0), /* fill @chosen even without a filter */
	HOOKS_MAY_LOAD = BIT(1), /* a command runs, which may load a module */
};

/* Where the source paths of functions come from. */
struct hook_sources {
	const struct debug_search *search;
	const char *by_path; /* a file from by_path_write(), used instead of @search; or NULL */
};

int hooks_plan(struct hooks *hooks, const struct hook_filter *filter,
	       const struct hook_sources *sources, u32 flags);
int hooks_check(const struct profile *kernel, const struct hook_filter *filter,
		const struct debug_search *search, u32 flags);
void hooks_free(struct hooks *hooks);

#endif
