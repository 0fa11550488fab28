// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdio.h>

#include "model/match.h"
#include "record/by-path.h"
#include "record/hooks.h"
#include "record/identity.h"
#include "record/machine.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/suggest.h"
#include "util/text.h"

#define KALLSYMS "/proc/kallsyms"

/* Lines of "NAME [MODULE]", which in kallsyms come after an address and a type. */
static int read_functions(const char *path, traceable_list *list)
{
	FILE *file = fopen(path, "re");
	bool is_kallsyms = streq(path, KALLSYMS);
	char line[1024];

	if (!file)
		return fail("cannot read %s: %m", path);
	while (fgets(line, sizeof(line), file)) {
		const char *type = strchr(line, ' '), *name = line, *module = strchr(line, '[');

		if (is_kallsyms && (!type || !type[1] || !strchr("tTwW", type[1]) || !type[2]))
			continue;
		if (is_kallsyms)
			name = type + 3;
		if (!skip_prefix(name, "__pfx_") && !skip_prefix(name, "__ftrace_invalid_address"))
			vec_push(list, { intern_len(name, strcspn(name, " \t\n")),
					 module ? intern_len(module + 1, strcspn(module + 1, "]")) :
						  intern(VMLINUX) });
	}
	fclose(file);
	return 0;
}

/* Without tracefs, all functions will do: the module has the last word. */
static int read_traceable(traceable_list *list)
{
	const char *dir = tracefs_dir();

	return read_functions(dir ? internf("%s/available_filter_functions", dir) : KALLSYMS, list);
}

static const char *nearest(const traceable_list *all, const char *wanted, bool modules)
{
	string_list names = {};
	const char *text;

	vec_for_each(function, all)
		vec_push(&names, modules ? function->module : function->name);
	text = near_matches(wanted, &names);
	vec_free(&names);
	return text;
}

static bool has_function(const traceable_list *all, const char *glob)
{
	const string_list globs = { &glob, 1, 1 };

	vec_for_each(function, all)
		if (function_matches(&globs, function->name))
			return true;
	return false;
}

static bool has_module(const traceable_list *all, const char *glob)
{
	const string_list globs = { &glob, 1, 1 };

	vec_for_each(function, all)
		if ((function == all->at || function->module != function[-1].module) &&
		    module_matches(&globs, function->module))
			return true;
	return false;
}

static int fail_no_function(const traceable_list *all, const char *glob)
{
	return fail(
		"no function matches '%s'. Either it is misspelt (the nearest are: %s), or its module is not loaded, or the compiler inlined it and left nothing to hook; then record its caller",
		glob, nearest(all, glob, false));
}

static int fail_no_module(const traceable_list *all, const char *glob)
{
	return fail("no loaded module matches '%s'; the nearest are: %s", glob,
		    nearest(all, glob, true));
}

static int explain_no_match(const traceable_list *all, const char *glob)
{
	traceable_list symbols = {};
	bool exists;

	read_functions(KALLSYMS, &symbols);
	exists = has_function(&symbols, glob);
	vec_free(&symbols);
	if (exists)
		return fail(
			"'%s' is in the kernel, but ftrace cannot hook it (it is notrace, or assembly); record what it calls, or what calls it",
			glob);
	return fail_no_function(all, glob);
}

/* The module knows nothing of clones, and refuses a glob that matches nothing. */
static int spell_out(const traceable_list *all, const string_list *globs, bool trust,
		     const char **list)
{
	string_list spelt = {};
	int err = 0;

	vec_for_each(glob, globs) {
		const char *clones = internf("%s.*", *glob);
		bool plain = trust, cloned = trust;

		vec_for_each(function, all) {
			if (fnmatch(*glob, function->name, 0) == 0)
				plain = true;
			else if (strchr(function->name, '.') &&
				 fnmatch(clones, function->name, 0) == 0)
				cloned = true;
		}
		if (plain)
			vec_push(&spelt, *glob);
		if (cloned)
			vec_push(&spelt, clones);
		if (!plain && !cloned && !err)
			err = explain_no_match(all, *glob);
	}
	*list = spelt.nr ? join(&spelt, ",") : NULL;
	vec_free(&spelt);
	return err;
}

/* Returns how many of the modules have yet to be loaded, or -1. */
static int plan_modules(struct hooks *hooks, const traceable_list *all, const string_list *globs,
			u32 flags)
{
	int awaited = 0;
	char *list;

	vec_for_each(glob, globs) {
		if (has_module(all, *glob))
			continue;
		if (!(flags & HOOKS_MAY_LOAD))
			return fail_no_module(all, *glob);
		note("no loaded module matches '%s'; it will be hooked if it loads", *glob);
		awaited++;
	}
	if (!globs->nr)
		return 0;

	/* The kernel spells "dm-crypt" as "dm_crypt"; in brackets a dash is a range. */
	list = xstrdup(join(globs, ","));
	for (char *at = list; *(at += strcspn(at, "-["));) {
		if (*at == '-')
			*at = '_';
		else
			at += strcspn(at, "]");
	}
	hooks->modules = intern(list);
	free(list);
	return awaited;
}

static bool is_chosen(const struct hook_filter *filter, const struct traceable *function)
{
	return (!filter->functions.nr || function_matches(&filter->functions, function->name)) &&
	       (!filter->exclude.nr || !function_matches(&filter->exclude, function->name)) &&
	       (!filter->modules.nr || module_matches(&filter->modules, function->module));
}

static void add_place(struct hooks *hooks, const struct placed_function *function)
{
	struct kmag_place place = { .offset = function->offset };

	snprintf(place.object, sizeof(place.object), "%s", function->module);
	vec_push(&hooks->places, place);
	vec_push(&hooks->chosen, { function->name, function->module });
}

/* Only in the objects that have one of the @chosen functions. */
static int find_by_path(placed_list *placed, const traceable_list *chosen, const string_list *paths,
			const struct debug_search *search)
{
	struct profile running = {};
	bool with_vmlinux;
	int err;

	vec_for_each(function, chosen)
		profile_object(&running, function->module, 1);
	with_vmlinux = keymap_find(&running.object_ids, KEY(KEY_PTR(intern(VMLINUX)), 1)) != NONE;
	identify_objects(&running);
	err = by_path_find(placed, &running, with_vmlinux, paths, search);
	profile_free(&running);
	return err;
}

/* Narrow the chosen functions to those of some source files, by address. */
static int plan_places(struct hooks *hooks, const string_list *paths,
		       const struct hook_sources *sources)
{
	struct keymap wanted = {};
	placed_list placed = {};
	int err = sources->by_path ? by_path_read(&placed, sources->by_path) :
				     find_by_path(&placed, &hooks->chosen, paths, sources->search);

	vec_for_each(function, &hooks->chosen)
		keymap_add(&wanted, KEY(KEY_PTR(function->name), KEY_PTR(function->module)));
	hooks->chosen.nr = 0;
	vec_for_each(function, &placed)
		if (keymap_find(&wanted, KEY(KEY_PTR(function->name), KEY_PTR(function->module))) !=
		    NONE)
			add_place(hooks, function);
	vec_free(&placed);
	keymap_free(&wanted);
	return err || hooks->chosen.nr ? err : by_path_fail(paths);
}

static int plan_under(struct hooks *hooks, const traceable_list *all, const string_list *globs,
		      bool trust)
{
	string_list names = {};
	const char *checked;
	bool hooked = trust || !globs->nr;

	if (spell_out(all, globs, trust, &checked))
		return -1;
	for (u32 i = 0; !hooked && i < hooks->chosen.nr; i++)
		hooked = function_matches(globs, hooks->chosen.at[i].name);
	if (!hooked)
		return fail("--under %s needs that function hooked; widen the other options",
			    join(globs, ","));
	/* The module takes a function's clones for the function. */
	vec_for_each(glob, globs)
		vec_push(&names, source_name(*glob));
	hooks->under = names.nr ? join(&names, ",") : NULL;
	vec_free(&names);
	return 0;
}

static int plan(struct hooks *hooks, const traceable_list *all, const struct hook_filter *filter,
		const struct hook_sources *sources, u32 flags)
{
	/* A place is an address, so it cannot wait for its module. */
	int awaited = plan_modules(hooks, all, &filter->modules, filter->paths.nr ? 0 : flags);
	bool trust = awaited > 0 && !module_matches(&filter->modules, VMLINUX);

	if (awaited < 0 || spell_out(all, &filter->functions, trust, &hooks->functions) ||
	    spell_out(all, &filter->exclude, trust, &hooks->exclude))
		return -1;

	vec_for_each(function, all)
		if (is_chosen(filter, function))
			vec_push(&hooks->chosen, *function);
	if (!hooks->chosen.nr && !awaited)
		return fail("no function matches all of: %s; leave out one of these",
			    join(&hooks->limits, "; "));
	if (filter->paths.nr && plan_places(hooks, &filter->paths, sources))
		return -1;
	return plan_under(hooks, all, &filter->under, awaited);
}

/* The caller frees @hooks, also after a failure. */
int hooks_plan(struct hooks *hooks, const struct hook_filter *filter,
	       const struct hook_sources *sources, u32 flags)
{
	traceable_list all = {};
	int err;

	*hooks = (struct hooks){};
	hook_filter_describe(&hooks->limits, filter);
	if (!hooks->limits.nr && !(flags & HOOKS_LIST))
		return 0;

	err = read_traceable(&all) ?: plan(hooks, &all, filter, sources, flags);
	vec_free(&all);
	return err;
}

static int check_functions(const traceable_list *all, const string_list *globs)
{
	vec_for_each(glob, globs)
		if (!has_function(all, *glob))
			return fail_no_function(all, *glob);
	return 0;
}

static int check_names(const traceable_list *all, const struct hook_filter *filter, u32 flags)
{
	vec_for_each(glob, &filter->modules) {
		if (has_module(all, *glob))
			continue;
		/* A module that has yet to load may bring any function. */
		return flags & HOOKS_MAY_LOAD && !filter->paths.nr ? 0 : fail_no_module(all, *glob);
	}
	return check_functions(all, &filter->functions)	      ?:
		       check_functions(all, &filter->exclude) ?:
								check_functions(all, &filter->under);
}

/*
 * Refuse the names that hooks_plan() is sure to refuse once @kernel runs with its modules.
 * Unless each of those has a debug file, nothing is sure.
 */
int hooks_check(const struct profile *kernel, const struct hook_filter *filter,
		const struct debug_search *search, u32 flags)
{
	function_map symbols = {};
	traceable_list all = {};
	int err = 0;

	if (debuginfo_symbols(kernel, search, &symbols)) {
		vec_for_each(symbol, &symbols)
			vec_push(&all,
				 { symbol->name, kernel->objects.at[symbol->entry.object].name });
		err = check_names(&all, filter, flags);
	}
	vec_free(&all);
	vec_free(&symbols);
	return err;
}

void hooks_free(struct hooks *hooks)
{
	vec_free(&hooks->places);
	vec_free(&hooks->chosen);
	vec_free(&hooks->limits);
}

/* The running kernel's objects that have one of @functions, or all if there are none. */
string_list objects_with(const string_list *functions)
{
	traceable_list symbols = {};
	struct keymap ids = {};
	string_list objects = {};
	char line[1024];
	FILE *modules;

	if (functions->nr)
		read_functions(KALLSYMS, &symbols);
	vec_for_each(symbol, &symbols)
		if (function_matches(functions, symbol->name) &&
		    keymap_add(&ids, KEY(KEY_PTR(symbol->module))) == objects.nr)
			vec_push(&objects, symbol->module);
	keymap_free(&ids);
	vec_free(&symbols);
	if (objects.nr)
		return objects;

	vec_push(&objects, intern(VMLINUX));
	modules = fopen("/proc/modules", "re");
	while (modules && fgets(line, sizeof(line), modules))
		if (!skip_prefix(line, "kmag "))
			vec_push(&objects, intern_len(line, strcspn(line, " ")));
	if (modules)
		fclose(modules);
	return objects;
}
