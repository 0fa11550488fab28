// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdio.h>

#include "model/match.h"
#include "record/by-path.h"
#include "record/hooks.h"
#include "record/identity.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/*
 * Makes @list, the module's form of @globs. The module does not know that "f.isra.0" is a clone of
 * "f", so "GLOB.*" is added. It also refuses a glob that matches nothing, so those are left out,
 * unless @may_load says that their module may yet be loaded.
 */
static int add_clone_globs(const traceable_list *all, const string_list *globs, bool may_load,
			   const char **list)
{
	__autofree string_list expanded = {};
	int err = 0;

	vec_for_each(glob, globs) {
		const char *clones = internf("%s.*", *glob);
		bool plain = may_load, cloned = may_load;

		vec_for_each(function, all) {
			if (fnmatch(*glob, function->name, 0) == 0)
				plain = true;
			else if (strchr(function->name, '.') &&
				 fnmatch(clones, function->name, 0) == 0)
				cloned = true;
		}
		if (plain)
			vec_push(&expanded, *glob);
		if (cloned)
			vec_push(&expanded, clones);
		if (!plain && !cloned && !err)
			err = fail_not_traceable(all, *glob);
	}
	*list = expanded.nr ? join(&expanded, ",") : NULL;
	return err;
}

/* Returns how many of @globs match no loaded module, or -1. */
static int plan_modules(struct hooks *hooks, const traceable_list *all, const string_list *globs,
			u32 flags)
{
	int nr_unloaded = 0;
	char *list;

	vec_for_each(glob, globs) {
		if (traceable_has_module(all, *glob))
			continue;
		if (!(flags & HOOKS_MAY_LOAD))
			return fail_no_module(all, *glob);
		note("no loaded module matches '%s'; it will be hooked if it loads", *glob);
		nr_unloaded++;
	}
	if (!globs->nr)
		return 0;

	/*
	 * The kernel spells "dm-crypt" as "dm_crypt". A dash within brackets is a range, and
	 * stays.
	 */
	list = xstrdup(join(globs, ","));
	for (char *at = list; *(at += strcspn(at, "-["));) {
		if (*at == '-')
			*at = '_';
		else
			at += strcspn(at, "]");
	}
	hooks->modules = intern(list);
	free(list);
	return nr_unloaded;
}

static bool is_chosen(const struct hook_filter *filter, const struct traceable *function)
{
	return (!filter->functions.nr || function_matches(&filter->functions, function->name)) &&
	       (!filter->exclude.nr || !function_matches(&filter->exclude, function->name)) &&
	       (!filter->modules.nr || module_matches(&filter->modules, function->module));
}

static void add_place(struct hooks *hooks, const struct located_function *function)
{
	struct kmag_place place = { .offset = function->offset };

	snprintf(place.object, sizeof(place.object), "%s", function->module);
	vec_push(&hooks->locations, place);
	vec_push(&hooks->chosen, { function->name, function->module });
}

/* Searches only the objects that have one of the @chosen functions. */
static int find_by_path(located_list *located, const traceable_list *chosen,
			const string_list *paths, const struct debug_search *search)
{
	__cleanup(profile_free) struct profile running = {};
	bool with_vmlinux;

	vec_for_each(function, chosen)
		profile_object(&running, function->module, 1);
	with_vmlinux = keymap_find(&running.object_ids, KEY(KEY_PTR(intern(VMLINUX)), 1)) != NONE;
	identify_objects(&running);
	return by_path_find(located, &running, with_vmlinux, paths, search);
}

/* Narrows the chosen functions to those in the source @paths, and gives them by address. */
static int plan_locations(struct hooks *hooks, const string_list *paths,
			  const struct hook_sources *sources)
{
	__cleanup(keymap_free) struct keymap wanted = {};
	__autofree located_list located = {};
	int err = sources->by_path ? by_path_read(&located, sources->by_path) :
				     find_by_path(&located, &hooks->chosen, paths, sources->search);

	vec_for_each(function, &hooks->chosen)
		keymap_add(&wanted, KEY(KEY_PTR(function->name), KEY_PTR(function->module)));
	hooks->chosen.nr = 0;
	vec_for_each(function, &located)
		if (keymap_find(&wanted, KEY(KEY_PTR(function->name), KEY_PTR(function->module))) !=
		    NONE)
			add_place(hooks, function);
	return err || hooks->chosen.nr ? err : by_path_fail(paths);
}

static int plan_under(struct hooks *hooks, const traceable_list *all, const string_list *globs,
		      bool may_load)
{
	__autofree string_list names = {};
	const char *checked;
	bool hooked = may_load || !globs->nr;

	if (add_clone_globs(all, globs, may_load, &checked))
		return -1;
	for (u32 i = 0; !hooked && i < hooks->chosen.nr; i++)
		hooked = function_matches(globs, hooks->chosen.at[i].name);
	if (!hooked)
		return fail("--under %s needs that function hooked; widen the other options",
			    join(globs, ","));
	/* For --under, the module itself treats a function's clones as the function. */
	vec_for_each(glob, globs)
		vec_push(&names, source_name(*glob));
	hooks->under = names.nr ? join(&names, ",") : NULL;
	return 0;
}

static int plan(struct hooks *hooks, const traceable_list *all, const struct hook_filter *filter,
		const struct hook_sources *sources, u32 flags)
{
	/* --filter hooks by address, which a module that is not loaded does not have yet. */
	int nr_unloaded = plan_modules(hooks, all, &filter->modules, filter->paths.nr ? 0 : flags);
	bool may_load = nr_unloaded > 0 && !module_matches(&filter->modules, VMLINUX);

	if (nr_unloaded < 0 ||
	    add_clone_globs(all, &filter->functions, may_load, &hooks->functions) ||
	    add_clone_globs(all, &filter->exclude, may_load, &hooks->exclude))
		return -1;

	vec_for_each(function, all)
		if (is_chosen(filter, function))
			vec_push(&hooks->chosen, *function);
	if (!hooks->chosen.nr && !nr_unloaded)
		return fail("no function matches all of: %s; leave out one of these",
			    join(&hooks->limits, "; "));
	if (filter->paths.nr && plan_locations(hooks, &filter->paths, sources))
		return -1;
	return plan_under(hooks, all, &filter->under, nr_unloaded);
}

/* The caller frees @hooks, also after a failure. */
int hooks_plan(struct hooks *hooks, const struct hook_filter *filter,
	       const struct hook_sources *sources, u32 flags)
{
	__autofree traceable_list all = {};

	*hooks = (struct hooks){};
	hook_filter_describe(&hooks->limits, filter);
	if (!hooks->limits.nr && !(flags & HOOKS_LIST))
		return 0;

	return traceable_read(&all) ?: plan(hooks, &all, filter, sources, flags);
}

static int check_functions(const traceable_list *all, const string_list *globs)
{
	vec_for_each(glob, globs)
		if (!traceable_has_function(all, *glob))
			return fail_no_function(all, *glob);
	return 0;
}

static int check_names(const traceable_list *all, const struct hook_filter *filter, u32 flags)
{
	vec_for_each(glob, &filter->modules) {
		if (traceable_has_module(all, *glob))
			continue;
		/* A module that has yet to load may bring any function. */
		return flags & HOOKS_MAY_LOAD && !filter->paths.nr ? 0 : fail_no_module(all, *glob);
	}
	return check_functions(all, &filter->functions)	      ?:
		       check_functions(all, &filter->exclude) ?:
								check_functions(all, &filter->under);
}

/*
 * Checks on the host for the names that hooks_plan() is sure to refuse in a guest that runs
 * @kernel. Refuses nothing unless the kernel and each of its modules has a debug file.
 */
int hooks_check(const struct profile *kernel, const struct hook_filter *filter,
		const struct debug_search *search, u32 flags)
{
	__autofree function_map symbols = {};
	__autofree traceable_list all = {};

	if (!debuginfo_symbols(kernel, search, &symbols))
		return 0;
	vec_for_each(symbol, &symbols)
		vec_push(&all, { symbol->name, kernel->objects.at[symbol->entry.object].name });
	return check_names(&all, filter, flags);
}

void hooks_free(struct hooks *hooks)
{
	vec_free(&hooks->locations);
	vec_free(&hooks->chosen);
	vec_free(&hooks->limits);
}
