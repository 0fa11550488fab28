// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/by-name.h"
#include "debuginfo/machine-code.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/text.h"

static bool set_entry(struct function *function, const struct debug_file *file,
		      const struct elf_symbol *symbol)
{
	struct location entry = function->entry;

	if (!debug_file_locate(file, symbol->address, &entry))
		return false;
	function->entry = entry;
	return true;
}

/* Returns the one of @symbols that the code of @caller branches to, or NULL. */
static const struct elf_symbol *named_by(struct debug_file *file, const struct function *caller,
					 const symbol_list *symbols)
{
	const struct elf_symbol *code =
		debug_file_symbol_at(file, debug_file_address(file, caller->entry));
	const struct elf_symbol *found = NULL;
	struct function_body body = {};

	if (code)
		code_read(file, code, &body);
	vec_for_each(branch, &body.branches)
		vec_for_each(symbol, symbols)
			if (branch->target == (*symbol)->address)
				found = *symbol;
	vec_free(&body.branches);
	return found;
}

/*
 * Of several static functions with one name, chooses the one that all recorded callers call.
 * Returns false if there is no such function.
 */
static bool locate_by_callers(struct profile *profile, u32 id, struct debug_file *file,
			      const symbol_list *symbols)
{
	const struct elf_symbol *chosen = NULL;

	vec_for_each(pair, &profile->pairs) {
		const struct function *caller;
		const struct elf_symbol *named;

		if (pair->callee != id)
			continue;
		caller = &profile->functions.at[profile->sites.at[pair->site].function];
		if (caller->entry.object != profile->functions.at[id].entry.object ||
		    caller->entry.offset == UNLOCATED)
			return false;
		named = named_by(file, caller, symbols);
		if (!named || (chosen && named != chosen))
			return false;
		chosen = named;
	}
	return chosen && set_entry(&profile->functions.at[id], file, chosen);
}

/*
 * Leaves @function without an address. It still gets a source position if all its @symbols are
 * defined in one file, as the copies of an inline function are.
 */
static void leave_ambiguous(struct function *function, const struct debug_file *file,
			    const symbol_list *symbols, struct unresolved_names *unresolved)
{
	struct position defined = {};
	__cleanup(queries_free) query_list queries = {};
	__autofree string_list files = {};

	vec_for_each(symbol, symbols)
		vec_push(&queries, { .address = (*symbol)->address });
	run_queries(file, &queries);
	vec_for_each(query, &queries) {
		if (!query->frames.nr || !query->frames.at->defined.file)
			continue;
		defined = query->frames.at->defined;
		add_once(&files, defined.file);
	}
	if (files.nr > 1)
		vec_push(&unresolved->ambiguous,
			 internf("%s (%s)", function->name, join_some(&files, " or ", 3)));
	else
		function->defined = defined;
	function->traits |= FUNCTION_RESOLVED | FUNCTION_RETURNS;
}

/* Gives the functions of @object their addresses. Names that @file lacks are left unchanged. */
void names_locate(struct profile *profile, u32 object, struct debug_file *file,
		  struct unresolved_names *unresolved)
{
	/* Unique names go first, since their calls help to locate the ambiguous ones. */
	for (int pass = 0; pass < 2; pass++) {
		vec_for_each(function, &profile->functions) {
			u32 id = function - profile->functions.at;
			bool located = false;
			symbol_list symbols;

			if (!needs_location(function, object))
				continue;
			symbols = debug_file_symbols_named(file, function->name);
			if (symbols.nr == 1)
				located = set_entry(function, file, symbols.at[0]);
			else if (symbols.nr && pass)
				located = locate_by_callers(profile, id, file, &symbols);
			if (!located && symbols.nr && pass)
				leave_ambiguous(function, file, &symbols, unresolved);
			vec_free(&symbols);
		}
	}
	if (!file->is_module)
		profile->objects.at[object].anchor = file->anchor_name;
	profile_reindex(profile);
}

/* Takes the functions that are still not located out of @object, which evidently lacks them. */
void names_give_up(struct profile *profile, u32 object, struct unresolved_names *unresolved)
{
	vec_for_each(function, &profile->functions) {
		if (!needs_location(function, object))
			continue;
		function->entry = (struct location){ .object = NONE };
		vec_push(&unresolved->absent, function->name);
	}
	profile_reindex(profile);
}

/* Adds warnings about the names in @unresolved to @profile, and frees @unresolved. */
void unresolved_names_warn(struct unresolved_names *unresolved, struct profile *profile)
{
	u32 ambiguous = unresolved->ambiguous.nr, absent = unresolved->absent.nr;

	if (ambiguous)
		vec_push(&profile->warnings,
			 internf("%s name%s ambiguous, and without a file: %s",
				 grouped(ambiguous).text, ambiguous == 1 ? " is" : "s are",
				 join_some(&unresolved->ambiguous, ", ", 3)));
	if (absent)
		vec_push(&profile->warnings,
			 internf("%s name%s in no debug file: %s", grouped(absent).text,
				 absent == 1 ? " is" : "s are",
				 join_some(&unresolved->absent, ", ", 3)));
	vec_free(&unresolved->ambiguous);
	vec_free(&unresolved->absent);
}
