// SPDX-License-Identifier: GPL-2.0-only
/* A function gets the address of its symbol, and from there on the join is that by address. */
#include "debuginfo/by-name.h"
#include "debuginfo/walk.h"
#include "util/intern.h"
#include "util/text.h"

#define SITES_TO_CHECK 200

static bool has_call_ending(struct debug_file *file, const struct symbol *symbol, u32 offset)
{
	struct body body = {};
	bool found = false;

	if (!code_read(file, symbol, &body))
		found = offset <= symbol->size || !symbol->size;
	vec_for_each(branch, &body.branches)
		found |= branch->end == symbol->address + offset;
	vec_free(&body.branches);
	return found;
}

/* Offsets betray another build: few of them follow a call. Interrupted code does not, either. */
bool names_fit(struct debug_file *file, const struct profile *profile, u32 object)
{
	u32 nr = 0, nr_fit = 0;

	vec_for_each(site, &profile->sites) {
		const struct function *function = &profile->functions.at[site->function];
		symbol_list symbols;

		if (!site->offset || !needs_place(function, object) || nr == SITES_TO_CHECK)
			continue;
		symbols = debug_file_symbols_named(file, function->name);
		if (symbols.nr == 1) {
			nr++;
			nr_fit += has_call_ending(file, symbols.at[0], site->offset);
		}
		vec_free(&symbols);
	}
	return 2 * nr_fit + 1 >= nr;
}

static bool place(struct function *function, const struct debug_file *file,
		  const struct symbol *symbol)
{
	struct location entry = function->entry;

	if (!debug_file_locate(file, symbol->address, &entry))
		return false;
	function->entry = entry;
	return true;
}

/* The one of @symbols that the code of @caller names, or NULL. */
static const struct symbol *named_by(struct debug_file *file, const struct function *caller,
				     const symbol_list *symbols)
{
	const struct symbol *code =
		debug_file_symbol_at(file, debug_file_address(file, caller->entry));
	const struct symbol *found = NULL;
	struct body body = {};

	if (code)
		code_read(file, code, &body);
	vec_for_each(branch, &body.branches)
		vec_for_each(symbol, symbols)
			if (branch->target == (*symbol)->address)
				found = *symbol;
	vec_free(&body.branches);
	return found;
}

/* Of several static functions, at the one that every caller calls, if there is one. */
static bool place_by_callers(struct profile *profile, u32 id, struct debug_file *file,
			     const symbol_list *symbols)
{
	const struct symbol *chosen = NULL;

	vec_for_each(edge, &profile->edges) {
		const struct function *caller;
		const struct symbol *named;

		if (edge->callee != id)
			continue;
		caller = &profile->functions.at[profile->sites.at[edge->site].function];
		if (caller->entry.object != profile->functions.at[id].entry.object ||
		    caller->entry.offset == UNPLACED)
			return false;
		named = named_by(file, caller, symbols);
		if (!named || (chosen && named != chosen))
			return false;
		chosen = named;
	}
	return chosen && place(&profile->functions.at[id], file, chosen);
}

/* Copies of one inline function are many symbols, and still have one source. */
static void leave_unplaced(struct function *function, const struct debug_file *file,
			   const symbol_list *symbols, struct doubts *doubts)
{
	struct position defined = {};
	query_list queries = {};
	string_list files = {};

	vec_for_each(symbol, symbols)
		vec_push(&queries, { .address = (*symbol)->address });
	walk_debug_file(file, &queries);
	vec_for_each(query, &queries) {
		if (!query->frames.nr || !query->frames.at->defined.file)
			continue;
		defined = query->frames.at->defined;
		add_once(&files, defined.file);
	}
	if (files.nr > 1)
		vec_push(&doubts->ambiguous,
			 internf("%s (%s)", function->name, join_some(&files, " or ", 3)));
	else
		function->defined = defined;
	function->traits |= FUNCTION_RESOLVED | FUNCTION_RETURNS;
	vec_free(&files);
	queries_free(&queries);
}

/* Names that @file lacks stay as they are. */
void names_place(struct profile *profile, u32 object, struct debug_file *file,
		 struct doubts *doubts)
{
	/* First the names that are unique, since they tell about the others. */
	for (int pass = 0; pass < 2; pass++) {
		vec_for_each(function, &profile->functions) {
			u32 id = function - profile->functions.at;
			bool placed = false;
			symbol_list symbols;

			if (!needs_place(function, object))
				continue;
			symbols = debug_file_symbols_named(file, function->name);
			if (symbols.nr == 1)
				placed = place(function, file, symbols.at[0]);
			else if (symbols.nr && pass)
				placed = place_by_callers(profile, id, file, &symbols);
			if (!placed && symbols.nr && pass)
				leave_unplaced(function, file, &symbols, doubts);
			vec_free(&symbols);
		}
	}
	if (!file->is_module)
		profile->objects.at[object].anchor = file->anchor_name;
	profile_reindex(profile);
}

/* What is left is not in the object after all. */
void names_give_up(struct profile *profile, u32 object, struct doubts *doubts)
{
	vec_for_each(function, &profile->functions) {
		if (!needs_place(function, object))
			continue;
		function->entry = (struct location){ .object = NONE };
		vec_push(&doubts->absent, function->name);
	}
	profile_reindex(profile);
}

/* Frees @doubts. */
void doubts_tell(struct doubts *doubts, struct profile *profile)
{
	u32 ambiguous = doubts->ambiguous.nr, absent = doubts->absent.nr;

	if (ambiguous)
		vec_push(&profile->warnings,
			 internf("%s name%s ambiguous, and without a file: %s",
				 grouped(ambiguous).text, ambiguous == 1 ? " is" : "s are",
				 join_some(&doubts->ambiguous, ", ", 3)));
	if (absent)
		vec_push(&profile->warnings,
			 internf("%s name%s in no debug file: %s", grouped(absent).text,
				 absent == 1 ? " is" : "s are",
				 join_some(&doubts->absent, ", ", 3)));
	vec_free(&doubts->ambiguous);
	vec_free(&doubts->absent);
}
