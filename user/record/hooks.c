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
 * Adds the module's form of @glob to @list. The module knows neither that "f.isra.0" is a clone of
 * "f", nor any alias but those of system calls. It also refuses a glob that matches nothing, unless
 * its module may yet be loaded. Returns whether a function matches.
 */
static bool expand_glob(const traceable_list *all, const char *glob, bool may_load,
			string_list *list)
{
	const char *clones = internf("%s.*", glob);
	bool plain = may_load, cloned = may_load, found = false;

	vec_for_each(function, all) {
		if (!one_pattern_matches(glob, traceable_id(function)))
			continue;
		found = true;
		if (fnmatch(glob, function->name, 0) == 0 ||
		    syscall_alias_matches(&(string_list){ &glob, 1 }, function->name))
			plain = true;
		else if (fnmatch(clones, function->name, 0) == 0)
			cloned = true;
		else
			add_once(list, function->name);
	}
	if (plain)
		vec_push(list, glob);
	if (cloned)
		vec_push(list, clones);
	return found;
}

/* Makes @list, the module's form of @patterns. */
static int expand_patterns(const traceable_list *all, const string_list *patterns, bool may_load,
			   const char **list)
{
	__autofree string_list expanded = {};

	vec_for_each(pattern, patterns) {
		if (expand_glob(all, pattern_glob(*pattern), may_load, &expanded))
			continue;
		if (!may_load)
			return fail_not_traceable(all, *pattern);
		note("no function matches '%s' yet; it takes effect if a module brings one",
		     *pattern);
	}
	*list = expanded.nr ? join(&expanded, ",") : NULL;
	return 0;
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
	return hook_filter_may_have(filter, traceable_id(function)) &&
	       (!filter->modules.nr || module_matches(&filter->modules, function->module));
}

static void add_place(struct hooks *hooks, const struct located_function *function)
{
	struct kmag_place place = { .offset = function->offset };

	snprintf(place.object, sizeof(place.object), "%s", function->module);
	vec_push(&hooks->locations, place);
}

/* Searches only the objects that have one of the @chosen functions. */
static int find_by_path(located_list *located, const traceable_list *chosen,
			const struct hook_filter *filter, const struct debug_search *search)
{
	__cleanup(profile_free) struct profile running = {};
	bool with_vmlinux;

	vec_for_each(function, chosen)
		profile_object(&running, function->module, 1);
	with_vmlinux = keymap_find(&running.object_ids, KEY(KEY_PTR(intern(VMLINUX)), 1)) != NONE;
	identify_objects(&running);
	return by_path_find(located, &running, with_vmlinux, filter, search);
}

/* DWARF may give other paths later, and must then not be taken to say what was hooked. */
static void note_paths_from_code(struct hooks *hooks)
{
	vec_for_each(limit, &hooks->limits)
		if (skip_prefix(*limit, "paths ") || strchr(*limit, '@'))
			*limit = internf("without debug files, %s", *limit);
}

/* Narrows the chosen functions by their source files, and gives them by address. */
static int plan_locations(struct hooks *hooks, const struct hook_filter *filter,
			  const struct hook_sources *sources)
{
	__cleanup(keymap_free) struct keymap ids = {};
	__autofree traceable_list wanted = {};
	__autofree located_list located = {};
	bool from_code = false;
	int err = sources->by_path ?
			  by_path_read(&located, sources->by_path) :
			  find_by_path(&located, &hooks->chosen, filter, sources->search);

	vec_for_each(function, &hooks->chosen)
		if (keymap_add(&ids, traceable_key(function)) == wanted.nr)
			vec_push(&wanted, *function);
	hooks->chosen.nr = 0;
	vec_for_each(function, &located) {
		u32 id = keymap_find(&ids, traceable_key(&(struct traceable){ function->name,
									      function->module }));

		if (id >= wanted.nr)
			continue;
		add_place(hooks, function);
		from_code |= function->from_code;
		vec_push(&hooks->chosen, wanted.at[id]);
	}
	if (from_code)
		note_paths_from_code(hooks);
	return err || hooks->chosen.nr ? err : by_path_fail(filter);
}

/* Makes @list, for the functions that the module finds by name as they are called. */
static int plan_by_name(const struct hooks *hooks, const traceable_list *all, const char *option,
			const string_list *globs, bool may_load, const char **list)
{
	__autofree string_list names = {};
	const char *checked;
	bool hooked = may_load || !globs->nr;

	if (patterns_name_a_file(globs))
		return usage_error(
			"while recording, %s knows functions only by name; leave out @FILE here, and give it when you read the recording",
			option);
	if (expand_patterns(all, globs, may_load, &checked))
		return -1;
	/* Here the module itself treats a function's clones as the function. */
	vec_for_each(glob, globs)
		vec_push(&names, source_name(*glob));
	vec_for_each(function, &hooks->chosen) {
		if (!function_id_matches(globs, traceable_id(function)))
			continue;
		hooked = true;
		if (!matches_any(names.at, names.nr, source_name(function->name)))
			vec_push(&names, source_name(function->name));
	}
	if (!hooked)
		return fail("%s %s needs that function hooked; widen the other options", option,
			    join(globs, ","));
	*list = names.nr ? join(&names, ",") : NULL;
	return 0;
}

/* Tells of each pattern that does match in @all, but has nothing left among the @chosen. */
static void note_idle_patterns(const traceable_list *all, const traceable_list *chosen,
			       const struct hook_filter *filter)
{
	vec_for_each(pattern, &filter->functions)
		if (!traceable_has_function(chosen, *pattern) &&
		    traceable_has_function(all, *pattern))
			note("--function %s hooks nothing: the other options leave out all that it matches",
			     *pattern);
	vec_for_each(glob, &filter->modules)
		if (!traceable_has_module(chosen, *glob) && traceable_has_module(all, *glob))
			note("--module %s hooks nothing: the other options leave out all that it matches",
			     *glob);
}

static int plan(struct hooks *hooks, const traceable_list *all, const struct hook_filter *filter,
		const struct hook_sources *sources, u32 flags)
{
	/* Source files give addresses, which a module that is not loaded does not have yet. */
	bool by_address = hook_filter_needs_source(filter);
	int nr_unloaded = plan_modules(hooks, all, &filter->modules, by_address ? 0 : flags);
	bool may_load = nr_unloaded > 0 && !module_matches(&filter->modules, VMLINUX);

	if (nr_unloaded < 0 ||
	    expand_patterns(all, &filter->functions, may_load, &hooks->functions) ||
	    expand_patterns(all, &filter->exclude, may_load, &hooks->exclude))
		return -1;

	vec_for_each(function, all)
		if (is_chosen(filter, function))
			vec_push(&hooks->chosen, *function);
	if (!hooks->chosen.nr && !nr_unloaded)
		return fail("no function matches all of: %s; leave out one of these",
			    join(&hooks->limits, "; "));
	if (by_address && plan_locations(hooks, filter, sources))
		return -1;
	note_idle_patterns(all, &hooks->chosen, filter);
	if (plan_by_name(hooks, all, "--under", &filter->under, nr_unloaded, &hooks->under))
		return -1;
	return plan_by_name(hooks, all, "--until", &filter->until, nr_unloaded, &hooks->until);
}

/* Reading aliases is slow, and a whole name that ftrace knows needs none. */
static bool may_name_aliases(const traceable_list *all, const string_list *patterns)
{
	vec_for_each(pattern, patterns)
		if (strpbrk(*pattern, "*?[") || !traceable_has_function(all, *pattern))
			return true;
	return false;
}

/* The caller frees @hooks, also after a failure. */
int hooks_plan(struct hooks *hooks, const struct hook_filter *filter,
	       const struct hook_sources *sources, u32 flags)
{
	__autofree traceable_list all = {};

	*hooks = (struct hooks){ .filter = filter };
	hook_filter_describe(&hooks->limits, filter);
	if (!hooks->limits.nr && !filter->until.nr && !(flags & HOOKS_LIST))
		return 0;

	if (traceable_read(&all))
		return -1;
	if (may_name_aliases(&all, &filter->functions) ||
	    may_name_aliases(&all, &filter->exclude) || may_name_aliases(&all, &filter->under) ||
	    may_name_aliases(&all, &filter->until))
		traceable_add_aliases(&all);
	return plan(hooks, &all, filter, sources, flags);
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
		return flags & HOOKS_MAY_LOAD && !hook_filter_needs_source(filter) ?
			       0 :
			       fail_no_module(all, *glob);
	}
	if (check_functions(all, &filter->functions) || check_functions(all, &filter->exclude))
		return -1;
	return check_functions(all, &filter->under) ?: check_functions(all, &filter->until);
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
