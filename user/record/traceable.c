// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "debuginfo/proc-kallsyms.h"
#include "model/match.h"
#include "model/profile.h"
#include "record/running-kernel.h"
#include "record/traceable.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"

static void add_function(traceable_list *list, const char *name, const char *module, u64 address,
			 u32 line)
{
	if (!names_padding(name) && !skip_prefix(name, "__ftrace_invalid_address"))
		vec_push(list, { intern(name), intern(module ?: VMLINUX), NULL, address, line });
}

static void add_symbol(const struct kallsyms_line *line, void *list)
{
	if (is_text_symbol(line->type))
		add_function(list, line->name, line->module, line->address, 0);
}

/* The names are of use even where the kernel hides the addresses. */
static void read_symbols(traceable_list *list)
{
	for_each_kallsyms_line(add_symbol, list);
}

/* Reads lines of "NAME [MODULE]". */
static int read_filter_functions(const char *path, traceable_list *list)
{
	FILE *file = fopen(path, "re");
	char line[1024];

	if (!file)
		return fail("cannot read %s: %m", path);
	for (u32 nr = 1; fgets(line, sizeof(line), file); nr++) {
		char *rest = line, *name = strsep(&rest, " \n");

		add_function(list, name, rest && *rest++ == '[' ? strsep(&rest, "]") : NULL, 0, nr);
	}
	fclose(file);
	return 0;
}

/* The linker's labels, such as __sched_text_start, can share the address of a function. */
static bool is_label(const char *name)
{
	return has_suffix(name, "_text_start") || has_suffix(name, "_text_end") || *name == '$';
}

/*
 * Gives each function of @list the other names at its address, since ftrace lists only one. Gives
 * none if kallsyms hides the addresses.
 */
void traceable_add_aliases(traceable_list *list)
{
	__cleanup(keymap_free) struct keymap addresses = {};
	__cleanup(keymap_free) struct keymap names = {};
	__autofree traceable_list symbols = {};
	__autofree traceable_list firsts = {};

	read_symbols(&symbols);
	/* The first symbol at an address is the one that ftrace lists. */
	vec_for_each(symbol, &symbols) {
		struct traceable *first;
		u32 id;

		if (!symbol->address || is_label(symbol->name))
			continue;
		id = keymap_add(&addresses, KEY(symbol->address));
		if (id >= firsts.nr) {
			vec_push(&firsts, *symbol);
			continue;
		}
		first = &firsts.at[id];
		first->aliases = first->aliases ? internf("%s,%s", first->aliases, symbol->name) :
						  symbol->name;
	}
	symbols.nr = 0;
	vec_for_each(first, &firsts)
		if (first->aliases && keymap_add(&names, traceable_key(first)) == symbols.nr)
			vec_push(&symbols, *first);
	vec_for_each(function, list) {
		u32 id = keymap_find(&names, traceable_key(function));

		function->aliases = id == NONE ? NULL : symbols.at[id].aliases;
	}
}

/* Without tracefs this lists all functions, and leaves it to the module to refuse some. */
int traceable_read(traceable_list *list)
{
	const char *dir = tracefs_dir();

	if (dir)
		return read_filter_functions(internf("%s/available_filter_functions", dir), list);
	read_symbols(list);
	return list->nr ? 0 : -1;
}

static const char *nearest(const traceable_list *all, const char *wanted, bool modules)
{
	__autofree string_list names = {};

	vec_for_each(function, all)
		vec_push(&names, modules ? function->module : function->name);
	return near_matches(wanted, &names);
}

bool traceable_has_function(const traceable_list *all, const char *glob)
{
	glob = pattern_glob(glob);
	vec_for_each(function, all)
		if (one_pattern_matches(glob, traceable_id(function)))
			return true;
	return false;
}

bool traceable_has_module(const traceable_list *all, const char *glob)
{
	const string_list globs = { &glob, 1, 1 };

	vec_for_each(function, all)
		if ((function == all->at || function->module != function[-1].module) &&
		    module_matches(&globs, function->module))
			return true;
	return false;
}

int fail_no_function(const traceable_list *all, const char *glob)
{
	return fail(
		"no function matches '%s'. Either it is misspelt (the nearest are: %s), or its module is not loaded, or the compiler inlined it and left nothing to hook; then record its caller",
		glob, nearest(all, glob, false));
}

int fail_no_module(const traceable_list *all, const char *glob)
{
	return fail("no loaded module matches '%s'; the nearest are: %s", glob,
		    nearest(all, glob, true));
}

int fail_not_traceable(const traceable_list *all, const char *glob)
{
	__autofree traceable_list symbols = {};

	read_symbols(&symbols);
	if (traceable_has_function(&symbols, glob))
		return fail(
			"'%s' is in the kernel, but ftrace cannot hook it (it is notrace, or assembly); record what it calls, or what calls it",
			glob);
	return fail_no_function(all, glob);
}

/*
 * Returns the names of the running objects that have one of @functions. If none has, returns
 * vmlinux and all modules but kmag.
 */
string_list objects_with(const string_list *functions)
{
	__autofree traceable_list symbols = {};
	__cleanup(keymap_free) struct keymap ids = {};
	string_list objects = {};
	char line[1024];
	FILE *modules;

	if (functions->nr)
		read_symbols(&symbols);
	vec_for_each(symbol, &symbols)
		if (function_may_match(functions, traceable_id(symbol)) &&
		    keymap_add(&ids, KEY(KEY_PTR(symbol->module))) == objects.nr)
			vec_push(&objects, symbol->module);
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
